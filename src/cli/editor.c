// libedit, with Tab completion by a Lua function and with the terminal's bracketed paste.
#include "cli/editor.h"

#include "lua/binding.h"

#include <errno.h>
#include <histedit.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#define EDITOR "wavesh.Editor"

// With the mode on, a terminal sends pasted text between these marks (xterm's control sequences).
#define PASTE_MODE_ON "\33[?2004h"
#define PASTE_MODE_OFF "\33[?2004l"
#define PASTE_START "\33[200~"
#define PASTE_END "\33[201~"

enum { MAX_PASTE_BYTES = 16 << 20, PROMPT_ESCAPE = '\1' };

typedef struct editor {
    EditLine *line;
    History *history;
    FILE *output;
    bool marks_pastes;
    volatile sig_atomic_t *interrupt;
    bool holds_byte; // one that came after Ctrl-C, for the next line
    char byte;

    // While a line is being read:
    lua_State *L;
    int completer; // its index on the stack
    const char *prompt;
    char *pasted; // from the first line break of a paste on
    size_t pasted_size;
} editor;

static editor *editor_of(EditLine *line) {
    editor *self;
    el_get(line, EL_CLIENTDATA, &self);
    return self;
}

static const char *prompt(EditLine *line) { return editor_of(line)->prompt; }

// Gives 1, 0 at the end of the input, or -1 for Ctrl-C or an error. libedit's own reader misses a Ctrl-C that
// does not interrupt read(), as when more keys follow at once, and would join two lines into one.
static int read_byte(editor *self, char *byte) {
    while (!self->holds_byte && !*self->interrupt) {
        ssize_t count = read(STDIN_FILENO, &self->byte, 1);
        if (count == 0 || (count < 0 && errno != EINTR)) return (int)count;
        self->holds_byte = count == 1;
        if (count < 0 && !*self->interrupt) { // resized, or back from Ctrl-Z
            fputs("\r", self->output);
            el_set(self->line, EL_REFRESH);
        }
    }
    if (*self->interrupt) return -1;
    self->holds_byte = false;
    *byte = self->byte;
    return 1;
}

// Bytes that are no character of the locale are skipped.
static int read_character(EditLine *line, wchar_t *character) {
    mbstate_t state = {0};
    for (;;) {
        char byte;
        int outcome = read_byte(editor_of(line), &byte);
        if (outcome != 1) return outcome;
        size_t length = mbrtowc(character, &byte, 1, &state);
        if (length <= 1) return 1;
        if (length == (size_t)-1) state = (mbstate_t){0};
    }
}

static bool is_interruption(lua_State *L, int error) {
    return lua_istable(L, error) && lua_getfield(L, error, "status") == LUA_TSTRING &&
           strcmp(lua_tostring(L, -1), "interrupted") == 0;
}

static unsigned char complete(EditLine *line, int key) {
    (void)key;
    const editor *self = editor_of(line);
    lua_State *L = self->L;
    const LineInfo *info = el_line(line);
    int top = lua_gettop(L);
    lua_pushvalue(L, self->completer);
    lua_pushlstring(L, info->buffer, (size_t)(info->cursor - info->buffer));
    unsigned char outcome = CC_REFRESH_BEEP;
    if (lua_pcall(L, 1, 2, 0) == LUA_OK) {
        const char *insertion = lua_tostring(L, -2), *listing = lua_tostring(L, -1);
        if (insertion && el_insertstr(line, insertion) == 0) outcome = CC_REFRESH;
        if (listing) {
            fprintf(self->output, "\n%s", listing);
            outcome = CC_REDISPLAY;
        }
    } else if (is_interruption(L, -1)) {
        *self->interrupt = 1; // it was meant for the line
    }
    lua_settop(L, top);
    return outcome;
}

// Reads bytes, not libedit's characters, so that nothing pasted is lost to the locale. What is past the limit
// is dropped, and so is the whole paste.
static bool read_paste(editor *self, FILE *text) {
    size_t matched = 0, size = 0;
    char byte;
    while (matched < strlen(PASTE_END)) {
        if (read_byte(self, &byte) != 1) return false;
        bool keep = ++size <= MAX_PASTE_BYTES;
        if (byte != PASTE_END[matched]) {
            if (keep) fwrite(PASTE_END, 1, matched, text);
            matched = 0;
        }
        if (byte == PASTE_END[matched])
            matched++;
        else if (keep)
            fputc(byte, text);
    }
    return size <= MAX_PASTE_BYTES;
}

// The first line of a paste joins the one being edited. A line break enters it, and the rest comes along.
static unsigned char paste(EditLine *line, int key) {
    (void)key;
    editor *self = editor_of(line);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return CC_ERROR;
    bool whole = read_paste(self, stream);
    if (fclose(stream) != 0 || !whole) {
        free(text);
        fprintf(self->output, "\nerror: the paste was cut short, or is over %d MiB\n", MAX_PASTE_BYTES >> 20);
        return CC_REDISPLAY;
    }
    // libedit refuses all of a string with a character that the locale lacks, so such a line comes along too.
    size_t first = strcspn(text, "\r\n");
    char ending = text[first];
    text[first] = '\0';
    for (char *tab = text; (tab = strchr(tab, '\t'));) *tab = ' ';
    size_t inserted = mbstowcs(NULL, text, 0) != (size_t)-1 && el_insertstr(line, text) == 0 ? first : 0;
    text[first] = ending;
    if (first == size) {
        free(text);
        return inserted == size ? CC_REFRESH : CC_ERROR;
    }
    self->pasted_size = size - inserted;
    self->pasted = memmove(text, text + inserted, self->pasted_size);
    el_push(line, "\n");
    return CC_REFRESH;
}

static void destroy_editor(void *object) {
    editor *self = object;
    if (self->line) el_end(self->line);
    if (self->history) history_end(self->history);
    free(self->pasted);
    free(self);
}

static void bind_keys(EditLine *line) {
    static const char *const bindings[][2] = {
        {"^R", "em-inc-search-prev"}, {"^W", "ed-delete-prev-word"},     {"\33[1;5C", "em-next-word"},
        {"\33[1;5D", "ed-prev-word"}, {"\33[3~", "ed-delete-next-char"},
    };
    el_set(line, EL_EDITOR, "emacs");
    for (size_t index = 0; index < sizeof bindings / sizeof *bindings; index++)
        el_set(line, EL_BIND, bindings[index][0], bindings[index][1], NULL);
    // ~/.editrc may choose other keys, which clears every binding.
    el_source(line, NULL);
    el_set(line, EL_ADDFN, "wavesh-complete", "Complete the word", complete);
    el_set(line, EL_ADDFN, "wavesh-paste", "Take pasted text", paste);
    el_set(line, EL_BIND, "^I", "wavesh-complete", NULL);
    el_set(line, EL_BIND, PASTE_START, "wavesh-paste", NULL);
}

static int new_editor(lua_State *L) {
    int history_size = (int)luaL_checkinteger(L, 1);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    wsh_lua_handle *handle = wsh_lua_new_handle(L, EDITOR, destroy_editor);
    editor *self = handle->object = calloc(1, sizeof *self);
    if (!self) wsh_lua_fail(L, "out of memory");
    wsh_lua_push_attachments(L, -1);
    lua_pushvalue(L, 2);
    lua_setfield(L, -2, "completer");
    lua_pop(L, 1);

    const char *terminal = getenv("TERM");
    self->output = isatty(STDOUT_FILENO) ? stdout : stderr;
    self->marks_pastes = isatty(fileno(self->output)) && terminal && strcmp(terminal, "dumb") != 0;
    self->interrupt = wsh_lua_interrupt_flag(L);
    self->line = el_init("wavesh", stdin, self->output, stderr);
    self->history = history_init();
    if (!self->line || !self->history) wsh_lua_fail(L, "cannot start the line editor");
    HistEvent event;
    history(self->history, &event, H_SETSIZE, history_size);
    history(self->history, &event, H_SETUNIQUE, 1);
    el_set(self->line, EL_CLIENTDATA, self);
    el_set(self->line, EL_HIST, history, self->history);
    el_set(self->line, EL_PROMPT_ESC, prompt, PROMPT_ESCAPE);
    el_set(self->line, EL_SIGNAL, 1);
    el_wset(self->line, EL_GETCFN, read_character);
    bind_keys(self->line);
    return 1;
}

static void set_paste_mode(const editor *self, const char *mode) {
    if (self->marks_pastes) fputs(mode, self->output);
    fflush(self->output);
}

static int read_line(lua_State *L) {
    editor *self = wsh_lua_check_handle(L, 1, EDITOR);
    self->prompt = luaL_checkstring(L, 2);
    const char *start = luaL_optstring(L, 3, NULL);
    wsh_lua_push_attachments(L, 1);
    lua_getfield(L, -1, "completer");
    self->L = L;
    self->completer = lua_gettop(L);

    el_resize(self->line);
    if (start) el_push(self->line, start);
    set_paste_mode(self, PASTE_MODE_ON);
    int count;
    const char *text = el_gets(self->line, &count);
    set_paste_mode(self, PASTE_MODE_OFF);

    bool interrupted = wsh_lua_take_interrupt(L);
    if (!text) {
        fputs(interrupted ? "^C\n" : "\n", self->output);
        luaL_pushfail(L);
        lua_pushstring(L, interrupted ? "interrupted" : "ended");
        return 2;
    }
    lua_pushlstring(L, text, strcspn(text, "\n"));
    lua_pushlstring(L, self->pasted, self->pasted_size);
    free(self->pasted);
    self->pasted = NULL;
    self->pasted_size = 0;
    lua_concat(L, 2);
    return 1;
}

static int remember(lua_State *L) {
    const editor *self = wsh_lua_check_handle(L, 1, EDITOR);
    const char *text = luaL_checkstring(L, 2);
    HistEvent event;
    if (mbstowcs(NULL, text, 0) != (size_t)-1) history(self->history, &event, H_ENTER, text);
    return 0;
}

int wsh_open_editor(lua_State *L) {
    static const luaL_Reg methods[] = {{"read", read_line}, {"remember", remember}, {NULL, NULL}};
    lua_newtable(L);
    wsh_lua_define_type(L, EDITOR, methods, NULL, NULL);
    lua_pushcfunction(L, new_editor);
    return 1;
}
