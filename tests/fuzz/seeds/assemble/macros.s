#
.macro m a, b=2, c:vararg
.if \a > \b
1: s_branch 1b
.else
.byte \c
.endif
.endm
m 3
m 1, 2, 3, 4
.rept 2
.irp r, 1, 2
v_mov_b32 v[\r], x /* late */
.endr
.endr
x = max(y, 1) << 2
y = 3
