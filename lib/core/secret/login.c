/* Telling passwords from the packages, images and ports that are written in the same way. */
#include "core/secret/login.h"

#include "core/shell/shell.h"

enum {
    LONGEST = 256 /* of a login, and of the look back from -p */
};

#define BETWEEN_WORDS " \t\r\n\"',[]"

/* Whether the text after an @ is the version of a package, a repository or an image. */
static bool is_release(mw_str host)
{
    mw_str number = mw_span(mw_str_skip(host, mw_starts_with(host, "v")), mw_is_digit, ".");
    size_t dots = 0;
    for (size_t i = 0; i < number.len; i++)
        dots += number.ptr[i] == '.';
    return (number.len > 0 && dots < 3) || mw_starts_with(host, "sha256:") ||
           mw_is_one_of(host.ptr[0], "^~") ||
           mw_is_listed(host, "latest next beta canary main master develop HEAD");
}

mw_str mw_find_login_password(mw_str text, size_t at)
{
    bool starts_value = at == 0 || mw_is_one_of(text.ptr[at - 1], BETWEEN_WORDS "=") ||
                        mw_ends_with((mw_str){text.ptr, at}, "thin:");
    mw_str rest = {text.ptr + at, starts_value ? MW_MIN(text.len - at, LONGEST) : 0};
    mw_str user = mw_span(rest, mw_is_alnum, "_#");
    if (user.len == rest.len || !mw_is_one_of(rest.ptr[user.len], "/:") ||
        mw_is_listed(user, "npm jsr mailto jdbc"))
        return MW_STR("");
    mw_str word = mw_until(mw_str_skip(rest, user.len + 1), " \t\r\n\"'");
    mw_str password = word;
    while (password.len > 0 && !mw_ends_with(password, "@"))
        password.len--;
    mw_str host = mw_str_skip(word, password.len);
    if (password.len < 2 || host.len == 0 || is_release(host) || mw_find(password, MW_STR("/")))
        return MW_STR("");
    return (mw_str){password.ptr, password.len - 1};
}

bool mw_p_takes_password(mw_str operand, mw_str value)
{
    mw_str port = mw_span(value, mw_is_digit, ".:");
    bool is_port = port.len > 0 && (port.len == value.len || value.ptr[port.len] == '/') &&
                   mw_until(port, ".:").len <= strlen("65535");
    /* After these programs, -p names a package, a Python version, code or a project. */
    return value.len > 0 && !is_port && !mw_is_one_of(value.ptr[0], "-/.~") &&
           !mw_starts_with(value, "@") &&
           !mw_is_listed(mw_until(mw_program_name(operand), "."),
                         "npx bunx dlx exec run uvx uv node mkdir compose nix-shell");
}

static mw_str operand_before(mw_str text, size_t end)
{
    size_t limit = end - MW_MIN(end, LONGEST);
    while (end > limit) {
        size_t start = end;
        while (start > limit && !mw_is_one_of(text.ptr[start - 1], BETWEEN_WORDS ":="))
            start--;
        mw_str word = {text.ptr + start, end - start};
        if (word.len > 0 && word.ptr[0] != '-' && !mw_str_is(word, "args"))
            return word;
        end = start - (start > limit);
    }
    return MW_STR("");
}

mw_str mw_find_flag_password(mw_str text, size_t at)
{
    if (text.ptr[at] != 'p' || at == 0 || text.ptr[at - 1] != '-' ||
        (at > 1 && !mw_is_one_of(text.ptr[at - 2], BETWEEN_WORDS)))
        return MW_STR("");
    mw_str rest = {text.ptr + at + 1, MW_MIN(text.len - at - 1, LONGEST)};
    mw_str gap = mw_span(rest, NULL, " \t\r\n\"',=");
    bool is_quoted = mw_ends_with(gap, "\"") || mw_ends_with(gap, "'");
    mw_str value = mw_until(mw_str_skip(rest, gap.len), is_quoted ? "\"'\r\n" : " \t\r\n\"'");
    /* Without a gap it may be a longer flag, such as -port=80. */
    mw_str name = mw_until(value, "=");
    bool is_flag =
        gap.len == 0 && mw_until(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789").len == name.len;
    return !is_flag && !mw_starts_with(value, "]") &&
                   mw_p_takes_password(operand_before(text, at - 1), value)
               ? value
               : MW_STR("");
}
