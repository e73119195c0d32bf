"""Hypothesis strategies for all that a terminal can send and that means nothing in Tablée."""

from string import ascii_letters

from hypothesis import strategies as st

ESC = "\x1b"
PRINTABLE = "".join(map(chr, range(32, 127)))


def form(template, *parts):
    return st.builds(template.format, *parts)


def one_of(letters):
    return st.sampled_from(list(letters))


number = st.integers(0, 300) | st.integers(0, 10**12)
numbers = st.lists(number, max_size=5).map(lambda found: ";".join(map(str, found)))
with_alt_or_super = st.sampled_from([3, 4, 7, 8, 9, 10, 11, 13, 17, 33, 67, 131])
key_code = st.sampled_from([9, 13, 27, 32, 43, 45, 99, 127, 57414]) | st.integers(32, 2000)
# All but the left button alone (0) and the wheel (64 and 65, with any modifiers).
idle_button = st.integers(1, 223).filter(lambda button: button & ~28 not in (64, 65))
coordinate = st.integers(1, 24) | st.integers(-50, 5000)
in_one_letter = (st.integers(33, 56) | st.integers(32, 2047) | st.just(0)).map(chr)

# Alt with a sign that opens a sequence is told from one by the pause that follows.
OPENERS = "[]OPX^_"
alt = form(
    ESC + "{}",
    one_of(sorted(set(PRINTABLE + "\r\n\t\0\x03\x15\x7féœ界🃏") - set(OPENERS)))
    | one_of(["\x1b[A", "\x1b[D", "\x1bOP", "\x1b[5~"]),
)
control = one_of("\0\x07\x0e\x0f\x10\x11\x12\x13\x16\x18\x1c\x1d\x1e")
modified = st.one_of(
    form(ESC + "[1;{}{}", with_alt_or_super, one_of("ABCDFHPQRS")),
    form(ESC + "[{};{}~", st.integers(1, 34), with_alt_or_super),
    form(ESC + "[27;{};{}~", with_alt_or_super, key_code),
    form(ESC + "[{};{}u", key_code, with_alt_or_super),
    form(ESC + "[{};1:3u", key_code),  # A key is let go.
    form(ESC + "[{}u", st.integers(57428, 57454)),  # Media keys, and Shift or Ctrl alone.
    form(ESC + "O{}{}", st.integers(2, 8), one_of("ABMPQRSpk")),
    form(ESC + "O{}", one_of("ESIabz ")),
    form(ESC + "[{}{}", st.integers(2, 34), one_of("^@")),
    one_of([ESC + end for end in ("[Z", "[E", "[2~", "[24~", "[[E", "[201~")]),
)
reply = st.one_of(
    one_of([ESC + "[I", ESC + "[O"]),
    form(ESC + "[{};{}R", number, number),
    form(ESC + "[{}{}{}", one_of("?>="), numbers, one_of([*ascii_letters, "$y", " q"])),
    form(ESC + "[{}{}", numbers, one_of("cntxy_")),
    form("\x9b?{}c", numbers),
    form(
        ESC + "{}{}{}",
        one_of(["]11;", "]52;c;", "P1$r", "P>|", "P1+r", "_G"]),
        st.text(PRINTABLE + "é", max_size=30),
        one_of(["\a", ESC + "\\", "\x9c"]),
    ),
)
mouse = st.one_of(
    form(ESC + "[<{};{};{}M", idle_button, coordinate, coordinate),
    form(ESC + "[<{};{};{}m", number, coordinate, coordinate),
    form(ESC + "[{};{};{}M", idle_button.map(lambda b: b + 32), coordinate, coordinate),
    form(ESC + "[M{}{}{}", idle_button.map(lambda b: chr(b + 32)), in_one_letter, in_one_letter),
    form(ESC + "[{}{}M", one_of(["", "<"]), form("{};{}", number, number)),
)
click_off_the_screen = form(ESC + "[<0;{};{}M", st.integers(200, 10**6), coordinate)
meaningless = st.one_of(alt, control, modified, reply, mouse)
