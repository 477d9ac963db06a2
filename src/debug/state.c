// Saving a whole session, with its history, for an undo. The checkpoints are shared and not copied.
#include "debug/session.h"

#include <stdlib.h>

struct wsh_session_state {
    wsh_checkpoint *present;
    wsh_history history;
    wsh_session_rest rest;
    unsigned focus;
};

wsh_session_state *wsh_session_save(wsh_session *session, wsh_diag *diag) {
    if (wsh_session_check_idle(session, diag) != WSH_OK) return NULL;
    wsh_session_state *state = malloc(sizeof *state);
    wsh_checkpoint *present = state ? wsh_checkpoint_of_waves(&session->history) : NULL;
    if (!present) {
        free(state);
        (void)wsh_no_memory(diag);
        return NULL;
    }
    *state = (wsh_session_state){present, .rest = session->rest, .focus = session->focus};
    state->rest.unrepeatable |= wsh_history_is_stale(&session->history);
    wsh_history_share(&state->history, &session->history);
    return state;
}

wsh_status wsh_session_load(wsh_session *session, const wsh_session_state *state, wsh_diag *diag) {
    WSH_TRY(wsh_session_check_idle(session, diag));
    wsh_history_clear(&session->history);
    wsh_history_share(&session->history, &state->history);
    wsh_session_restore(session, state->present);
    session->rest = state->rest;
    session->rest.unrepeatable |= !wsh_history_resume(&session->history);
    session->focus = state->focus;
    return WSH_OK;
}

void wsh_session_state_free(wsh_session_state *state) {
    if (!state) return;
    wsh_checkpoint_free(state->present);
    wsh_history_clear(&state->history);
    free(state);
}
