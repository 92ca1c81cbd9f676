/* The shapes that are shown as outlines: source code, documents and diffs. */
#include "support/scratch.h"
#include "text/result/shapes/shape.h"
#include "text/tokenizer/tokenizer.h"

enum {
    AMPLE_ROOM = 4000
};

static mcpw_status count_quarters(MW_UNUSED void *self, MW_UNUSED const char *text, size_t len,
                                  uint64_t *tokens)
{
    *tokens = (len + 3) / 4;
    return MCPW_OK;
}

static const char *view_of(scratch *box, const char *text, const mw_shape *shape, int64_t room)
{
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    mcpw_tokenizer_ops ops = {.size = sizeof ops, .count = count_quarters};
    assert_ok(mcpw_tokenizer_new(&tokenizer, "quarters", &ops, NULL, NULL));
    mw_meter meter = {&box->arena, .tokenizer = tokenizer};
    mw_subject subject = mw_subject_of(&meter, mw_cstr(text));
    if (subject.shape != shape)
        fail_msg("taken for %s:\n%.300s", subject.shape->name, text);
    return mw_subject_view(&subject, room).text.ptr;
}

static const char *place_of(scratch *box, const char *text, const char *needle)
{
    mw_meter meter = {.arena = &box->arena};
    mw_subject subject = mw_subject_of(&meter, mw_cstr(text));
    size_t offset = (size_t)(strstr(text, needle) - text);
    const char *place = NULL;
    assert_non_null(subject.shape->locate);
    subject.shape->locate(&subject, &offset, 1, &place);
    return place ? place : "";
}

/* `count` copies of `text`, in which each "§" is the number of the copy. */
static const char *copies(scratch *box, const char *text, int count)
{
    mw_auto(mw_buf) out = {0};
    for (int i = 0; i < count; i++) {
        const char *rest = text;
        for (const char *mark; (mark = strstr(rest, "§")); rest = mark + strlen("§"))
            mw_buf_printf(&out, "%.*s%d", (int)(mark - rest), rest, i);
        mw_buf_puts(&out, rest);
    }
    return mw_buf_keep(&box->arena, &out).ptr;
}

static void each_language_has_its_places(void **state)
{
    /* Every "ghost" is in a string or a comment, or is a call. */
    static const char *const cases[][2] = {
        {"class Pool:\n    \"\"\"\ndef ghost():\n    \"\"\"\n    async def take(\n        self,\n"
         "    ):\n# def ghost():\n        HIT\n",
         "Pool > take"},
        {"#include <a.h>\n#include <b.h>\n#include <c.h>\n/*\nint ghost(void) {\n*/\nstatic struct "
         "node "
         "*\ntake(int a,\n     int b)\n"
         "{\n#if A\n    ghost(a) {\n#endif\nout:\n    HIT;\n}\n",
         "take"},
        {"API(int) take(void)\n{\n    HIT;\n}\nint (*ghost)(int);\n", "take"},
        {"namespace io {\ntemplate <class T> void Pool<T>::take() const {\n  HIT;\n}\n}\n", "take"},
        {"export class Pool {\n  async take<T>(a: T): Promise<T> {\n    s = /`/;\n    s = `\n"
         "function ghost() {\n`;\n    const step = (b) => {\n      HIT;\n    };\n  }\n}\n",
         "Pool > take > step"},
        {"const a = require('a')\nfunction take ({\n  b,\n} = {}) {\n  let c = a(b)\n  HIT\n}\n",
         "take"},
        {"func (p *Pool) Take() error {\n\ts := `\nfunc ghost() {\n\\`\n\tHIT\n}\n", "Take"},
        {"impl<'a> Pool<'a> {\n    pub(crate) fn take(&'a self) {\n        r#\"\nfn ghost() {\"\n"
         "\"#;\n        HIT\n    }\n}\n",
         "Pool<'a> > take"},
        {"public class Pool {\n  @Override public List<T> take() throws E {\n    HIT;\n  }\n}\n",
         "Pool > take"},
        {"namespace Io\n{\n    class Pool\n    {\n        [ghost(1)]\n        public int Take()\n  "
         "      {\n"
         "            HIT;\n        }\n    }\n}\n",
         "Io > Pool > Take"},
        {"module Io\n  def self.empty?\n    s = <<~TEXT\ndef ghost\n    TEXT\n    HIT\n  "
         "end\nend\n",
         "Io > self.empty?"},
        {"final class Pool {\n  public function take($a) {\n    $b = HIT;\n  }\n}\n",
         "Pool > take"},
        {"data class Pool(val a: Int) {\n  override fun take() {\n    ghost(a) {\n      HIT\n"
         "    }\n  }\n}\n",
         "Pool > take"},
        {"extension Pool {\n  mutating func take() {\n    HIT\n  }\n}\n", "Pool > take"},
        {"use strict;\nuse warnings;\n\n=head1 Taking\n\nsub ghost {\n\nThese are words about the "
         "pool.\n\n=cut\n\n"
         "sub take {\n    my $n = $#_;\n    die 'Error: none';\n    $n = HIT;\n}\n",
         "take"},
        {"take() {\n  cat <<EOF\nghost() {\nEOF\n  if [ $# = 1 ]; then\n    HIT\n  fi\n}\n",
         "take"},
        {"CREATE TABLE IF NOT EXISTS pools (\n  HIT int\n);\n/*\nCREATE TABLE ghost (\n*/\n",
         "pools"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        const char *text = copies(*state, cases[i][0], 6);
        const char *view = view_of(*state, text, &mw_source_shape, AMPLE_ROOM);
        assert_lacks(view, "ghost");
        assert_string_equal(place_of(*state, text, "HIT"), cases[i][1]);
    }
}

static void names_stand_alone_where_that_lets_all_fit(void **state)
{
    const char *text = copies(*state,
                              "class Pool§(Base, metaclass=Registry):\n"
                              "    def take§(self, count, timeout=None, wait=True):\n"
                              "        pass\nlimit = 1\n",
                              100);
    assert_contains(view_of(*state, text, &mw_source_shape, AMPLE_ROOM),
                    "398:  def take99(self, count");
    const char *view = view_of(*state, text, &mw_source_shape, 1500);
    assert_contains(view, "397: Pool99\n398:  take99\n");
    view = view_of(*state, text, &mw_source_shape, 450);
    assert_contains(view, "397: Pool99\n");
    assert_lacks(view, "take99");
    assert_string_equal(place_of(*state, text, "limit"), "");
}

static void a_listing_keeps_its_own_numbers(void **state)
{
    const char *text = copies(*state, "    5§\tdef take(): ...\n", 10);
    assert_contains(view_of(*state, text, &mw_source_shape, AMPLE_ROOM), "\n3: 52\tdef take()");
}

static void documents_show_their_headings(void **state)
{
    const char *text = copies(*state,
                              "Part §\n======\n\nThis is what the part is about.\n\n```python\n"
                              "# ghost\ndef take():\n    pass\n```\n\n### Detail §\n\n"
                              "It has some more words of its own.\n\n",
                              40);
    const char *view = view_of(*state, text, &mw_markdown_shape, 700);
    assert_contains(view, "80 headings");
    assert_contains(view, "597: ### Detail 39");
    assert_lacks(view, "ghost");
    view = view_of(*state, text, &mw_markdown_shape, 220);
    assert_contains(view, "586: # Part 39");
    assert_lacks(view, "Detail 39");
    assert_string_equal(place_of(*state, text, "some more"), "Part 0 > Detail 0");

    text = "=====\nGuide\n=====\n\nUse\n===\n\nFast\n~~~~\n\nHere are some words of prose.\n";
    assert_string_equal(place_of(*state, text, "prose"), "Guide > Use > Fast");
}

static const char commit[] =
    "commit 0123456789abcdef\nAuthor: A\n\n    Move things\n\n"
    "diff --git a/yarn.lock b/yarn.lock\n--- a/yarn.lock\n+++ b/yarn.lock\n@@ -1 +1 @@\n"
    "-locked at the version before this one\n+locked at the version after that one\n"
    "diff --git a/old.c b/new name.c\nrename from old.c\nrename to new name.c\n"
    "diff --git a/a.png b/a.png\nnew file mode 100644\nBinary files /dev/null and b/a.png differ\n"
    "diff --git a/gone.md b/gone.md\n--- a/gone.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-# Title\n"
    "diff --git a/q.sql b/q.sql\n--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@ take()\n a\n"
    "--- ghost\n+++ HIT\n-- \n2.39\n";

static void a_diff_lists_every_file(void **state)
{
    const char *view = view_of(*state, commit, &mw_diff_shape, AMPLE_ROOM);
    assert_contains(view, "5 changed files, +2 -3\n1: commit 0123456789 Move things\n");
    assert_contains(view, "new name.c renamed from old.c\n");
    assert_contains(view, "a.png new binary\n");
    assert_contains(view, "gone.md -1 deleted\n");
    assert_contains(view, "q.sql +1-1\n");
    assert_string_equal(place_of(*state, commit, "HIT"), "0123456789 > q.sql > take()");
    view = view_of(*state, commit, &mw_diff_shape, 88);
    assert_contains(view, "HIT");
    assert_lacks(view, "locked at");

    const char *many = copies(*state, "--- a/lib/f§.c\n+++ b/lib/f§.c\n@@ -1 +1 @@\n-a\n+b\n", 200);
    view = view_of(*state, many, &mw_diff_shape, 1000);
    for (int i = 0; i < 200; i++)
        assert_contains(view, mw_format(&((scratch *)*state)->arena, "f%d.c +1-1", i));
}

static void other_texts_get_no_outline(void **state)
{
    scratch *box = *state;
    const char *log = copies(box, "12:00:0§ INFO the server took a request\n", 200);
    const char *const texts[] = {
        mw_format(&box->arena, "%s%s\n%s", log, strstr(commit, "diff"), log),
        copies(box, "____ test_§ ____\n\n    def test_§():\n>       assert a\nE       Error\n", 20),
        copies(box, "# The settings of one of the servers\n\nname: a§\nports:\n  - port: 1\n\n",
               20),
        copies(box, "§,def take():,class Pool:\n", 20),
        copies(box, "This is plain prose, taken\nfrom a book that has no headings.\n\n", 20),
    };
    for (size_t i = 0; i < MW_COUNT(texts); i++) {
        mw_meter meter = {.arena = &box->arena};
        const mw_shape *shape = mw_subject_of(&meter, mw_cstr(texts[i])).shape;
        if (shape == &mw_source_shape || shape == &mw_markdown_shape || shape == &mw_diff_shape)
            fail_msg("text %zu is taken for %s", i, shape->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_language_has_its_places),
        scratch_test(names_stand_alone_where_that_lets_all_fit),
        scratch_test(a_listing_keeps_its_own_numbers),
        scratch_test(documents_show_their_headings),
        scratch_test(a_diff_lists_every_file),
        scratch_test(other_texts_get_no_outline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
