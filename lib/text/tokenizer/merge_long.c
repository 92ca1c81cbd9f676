/* Merges a piece of any length. A tournament tree finds the best pair without a scan. */
#include "text/tokenizer/merge.h"

typedef struct merger {
    const mw_vocab *vocab;
    mw_str piece;
    uint32_t *lengths; /* of each part, at both its first byte and its last */
    /* Leaf i ranks the part at byte i joined to the next. A node has its children's lowest. */
    uint32_t *tree;
    size_t leaves;
    size_t last_join; /* the byte that was joined last */
} merger;

static size_t part_after(const merger *m, size_t part)
{
    return part + m->lengths[part];
}

static uint32_t rank_between(const merger *m, size_t start, size_t end)
{
    return mw_vocab_find(m->vocab, (mw_str){m->piece.ptr + start, end - start},
                         m->piece.ptr + m->piece.len);
}

/* Stops at the first node that stays as it is. */
static void set_leaf(merger *m, size_t part, uint32_t rank)
{
    for (size_t node = m->leaves + part; node > 0 && m->tree[node] != rank; node /= 2) {
        m->tree[node] = rank;
        rank = MW_MIN(rank, m->tree[node ^ 1]);
    }
}

static size_t best_pair(const merger *m)
{
    size_t node = 1;
    while (node < m->leaves)
        node = 2 * node + (m->tree[2 * node] != m->tree[1]);
    return node - m->leaves;
}

static void join_pair(merger *m, size_t part)
{
    size_t gone = part_after(m, part);
    size_t next = part_after(m, gone);
    size_t previous = part > 0 ? part - m->lengths[part - 1] : part;
    uint32_t left = part > 0 ? rank_between(m, previous, next) : MW_NO_RANK;
    uint32_t right = next < m->piece.len ? rank_between(m, part, part_after(m, next)) : MW_NO_RANK;

    m->lengths[part] = m->lengths[next - 1] = (uint32_t)(next - part);
    m->last_join = gone;
    set_leaf(m, gone, MW_NO_RANK);
    set_leaf(m, previous, left);
    set_leaf(m, part, right);
}

/* Join the best pair. In a run of one byte the next is mostly right behind, and needs no search. */
static void join_run(merger *m, size_t part)
{
    const uint32_t *leaves = m->tree + m->leaves;
    uint32_t rank = leaves[part];
    do {
        join_pair(m, part);
        part = part_after(m, part);
    } while (part < m->piece.len && leaves[part] == rank && m->tree[1] == rank);
}

static bool merge_all(merger *m, mw_arena *arena)
{
    m->leaves = 1;
    while (m->leaves < m->piece.len)
        m->leaves *= 2;
    m->lengths = mw_new_array(arena, uint32_t, m->piece.len);
    m->tree = mw_new_array(arena, uint32_t, 2 * m->leaves);
    if (!m->lengths || !m->tree)
        return false;

    for (size_t i = 0; i < m->piece.len; i++)
        m->lengths[i] = 1;
    const uint8_t *bytes = (const uint8_t *)m->piece.ptr;
    for (size_t i = 0; i < m->leaves; i++)
        m->tree[m->leaves + i] =
            i + 1 < m->piece.len ? m->vocab->byte_pair_ranks[bytes[i]][bytes[i + 1]] : MW_NO_RANK;
    for (size_t node = m->leaves - 1; node > 0; node--)
        m->tree[node] = MW_MIN(m->tree[2 * node], m->tree[2 * node + 1]);
    while (m->tree[1] != MW_NO_RANK)
        join_run(m, best_pair(m));
    return true;
}

mcpw_status mw_merge_long(const mw_vocab *vocab, mw_str piece, mcpw_token_sink sink,
                          void *sink_data)
{
    mw_auto(mw_arena) arena = {0};
    merger m = {.vocab = vocab, .piece = piece};
    if (!merge_all(&m, &arena))
        return MCPW_ERR_MEMORY;

    uint32_t *ids = m.tree; /* which has done its work */
    size_t count = 0;
    for (size_t part = 0, next; part < piece.len; part = next) {
        next = part_after(&m, part);
        ids[count++] = rank_between(&m, part, next);
    }
    return sink(sink_data, ids, count);
}

bool mw_merge_halves(const mw_vocab *vocab, mw_arena *arena, mw_str token, uint32_t halves[2])
{
    merger m = {.vocab = vocab, .piece = token};
    if (token.len < 2 || !merge_all(&m, arena) || part_after(&m, 0) < token.len)
        return false;
    halves[0] = rank_between(&m, 0, m.last_join);
    halves[1] = rank_between(&m, m.last_join, token.len);
    return true;
}
