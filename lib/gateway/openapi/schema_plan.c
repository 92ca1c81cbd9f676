/*
 * Deciding how much of its arguments' schemas one definition shows.
 *
 * Each argument is there with its type. All else is a step with a rank, and the steps are taken
 * from the lowest rank up until the budget is spent. A step ranks after the one that led to it, by
 * a distance that says how little a caller needs it.
 */
#include "gateway/openapi/schema_internal.h"

/* In bytes of JSON, of which about four make a token. */
enum {
    BUDGET = 16000,
    LEAST_BUDGET = 4000, /* for steps, however many arguments there are */
    SLOT_COST = 22,      /* braces, quotes and a type */
    DESCRIPTION_COST = 17,
    NOTE_COST = 36,     /* of saying that something is not shown, or of a reference */
    SHORT_VALUES = 120, /* An enum up to this size costs no more than a sample of it. */
    LONG_VALUES = 800,
};

/* The distances between ranks. */
enum {
    TO_NEEDED = 1, /* the required properties of an object that every call has */
    TO_ITEMS = 1,
    TO_CHOICES = 1,
    TO_VALUES = 1,
    TO_OPTIONAL = 1, /* from the required properties of the same object */
    TO_REQUIRED = 2, /* those of any other object */
    TO_OPTIONAL_ARGUMENT = 2,
    TO_NEXT_BATCH = 2,
    TO_BRIEF_DESCRIPTION = 4,
    TO_DEPRECATED = 8,
    TO_FULL_DESCRIPTION = 14,
    TO_LONG_VALUES = 16,
    RANKS = 80, /* This also bounds how deep a definition nests. */
};

enum {
    BATCH = 24, /* properties or choices in one step, so that one object cannot take all */
    MOST_NESTED_CHOICES = 4,
    SMALL_OBJECT = 6, /* properties */
    MOST_SIZE_DISTANCE = 2,
};

typedef struct planner planner;

typedef struct step {
    void (*take)(planner *, const struct step *);
    mw_api_slot *slot;
    unsigned rank;
    unsigned choice_depth; /* how many choices within each other describe the slot's value */
    bool is_needed;        /* No call can do without the slot's value. */
    size_t from;           /* the property to go on with */
    struct step *next;
} step;

struct planner {
    mw_arena *arena;
    mw_map views; /* by the address of their content */
    size_t spent;
    size_t budget;
    struct {
        step *first;
        step *last;
    } waiting[RANKS];
};

static void schedule(planner *self, step after, void (*take)(planner *, const step *),
                     unsigned distance)
{
    unsigned rank = after.rank + distance;
    step *added = rank < RANKS ? mw_new(self->arena, step) : NULL;
    if (!added)
        return;
    *added = after;
    added->take = take;
    added->rank = rank;
    added->next = NULL;
    *(self->waiting[rank].last ? &self->waiting[rank].last->next : &self->waiting[rank].first) =
        added;
    self->waiting[rank].last = added;
}

static bool has_room(const planner *self)
{
    return self->spent < self->budget && !self->arena->failed;
}

static bool afford(planner *self, size_t cost)
{
    if (self->spent + cost > self->budget)
        return false;
    self->spent += cost;
    return true;
}

static void refund(planner *self, size_t cost)
{
    self->spent -= MW_MIN(cost, self->spent);
}

static void show_full_description(planner *self, const step *at)
{
    mw_api_description text = at->slot->description;
    if (at->slot->shown_description.len > 0 && afford(self, text.full.len - text.brief.len))
        at->slot->shown_description = text.full;
}

static void show_brief_description(planner *self, const step *at)
{
    if (afford(self, DESCRIPTION_COST + at->slot->description.brief.len))
        at->slot->shown_description = at->slot->description.brief;
}

static void show_values(planner *self, const step *at)
{
    const mw_api_values *values = &at->slot->view->content->values;
    size_t paid = MW_MIN(values->sample.len, values->list.len);
    at->slot->view->shows_values = afford(self, values->list.len - paid);
}

static mw_api_slot *place(planner *self, const mw_api_schema *schema, step at);

static mw_api_slot *place_part(planner *self, mw_api_schema *schema, const step *at)
{
    return place(self, mw_api_schema_load(schema),
                 (step){.rank = at->rank, .is_needed = at->is_needed});
}

/* Several small objects that are shown whole help more than the start of a large one. */
static unsigned size_distance(const mw_api_content *content)
{
    return (unsigned)MW_MIN(content->defined_count / SMALL_OBJECT, MOST_SIZE_DISTANCE);
}

static void show_others(planner *self, const step *at)
{
    mw_api_view *view = at->slot->view;
    if (view->shown_properties == view->content->properties.count)
        view->others = place_part(self, view->content->others, at);
}

static void show_required(planner *self, const step *at);
static void show_optional(planner *self, const step *at);

static void show_properties(planner *self, const step *at, bool is_required)
{
    mw_api_view *view = at->slot->view;
    const mw_api_content *content = view->content;
    size_t count = content->properties.count;
    if (!view->properties && !(view->properties = mw_new_array(self->arena, mw_api_slot *, count)))
        return;
    step rest = *at;
    for (size_t shown = 0; rest.from < count && shown < BATCH && has_room(self); rest.from++) {
        const mw_api_property *property = &content->properties.items[rest.from];
        if (property->is_required != is_required)
            continue;
        self->spent += property->name.len * (is_required ? 2 : 1);
        view->properties[rest.from] = place_part(self, property->schema, at);
        shown++;
        if (view->properties[rest.from] && ++view->shown_properties == count) {
            refund(self, NOTE_COST);
            if (content->others)
                schedule(self, *at, show_others, 0);
        }
    }
    if (rest.from < count)
        schedule(self, rest, is_required ? show_required : show_optional,
                 is_required ? 0 : TO_NEXT_BATCH);
}

static void show_required(planner *self, const step *at)
{
    show_properties(self, at, true);
}

static void show_optional(planner *self, const step *at)
{
    show_properties(self, at, false);
}

static void open_object(planner *self, const step *at)
{
    mw_api_content *content = at->slot->view->content;
    mw_api_content_settle(content);
    at->slot->view->is_open = true;
    if (content->properties.count > 0) {
        step optional = *at;
        optional.is_needed = false;
        show_required(self, at);
        schedule(self, optional, show_optional, TO_OPTIONAL + size_distance(content));
    } else if (content->others) {
        show_others(self, at);
    }
}

static void show_choices(planner *self, const step *at)
{
    mw_api_view *view = at->slot->view;
    const mw_api_schema_list *choices = &view->content->choices;
    step inner = {
        .rank = at->rank, .choice_depth = at->choice_depth + 1, .is_needed = at->is_needed};
    for (size_t i = 0; i < BATCH && view->choices.count < choices->count && has_room(self); i++) {
        mw_api_slot *slot =
            place(self, mw_api_schema_load(choices->items[view->choices.count]), inner);
        if (!slot)
            return;
        /* A discriminator's value is often the name of the component that was chosen. */
        if (slot->view->content->defined_count > 0 && slot->schema->component.len > 0) {
            slot->title = slot->schema->component;
            self->spent += DESCRIPTION_COST + slot->title.len;
        }
        mw_push(self->arena, &view->choices, slot);
    }
    if (view->choices.count < choices->count)
        schedule(self, *at, show_choices, TO_NEXT_BATCH);
    else
        refund(self, NOTE_COST);
}

static void show_items(planner *self, const step *at)
{
    mw_api_view *view = at->slot->view;
    mw_each(item, &view->content->tuple) {
        mw_api_slot *slot = place_part(self, *item, at);
        if (slot)
            mw_push(self->arena, &view->tuple, slot);
    }
    if (view->content->items)
        view->items = place_part(self, view->content->items, at);
}

static bool holds_arrays(const mw_api_content *content)
{
    return content->tuple.count > 0 ||
           (mw_api_schema_load(content->items)->content->types & MW_TYPE_ARRAY);
}

/* Pay for a content in its shortest form, and schedule the rest of it. */
static void open_view(planner *self, step at)
{
    mw_api_view *view = at.slot->view;
    const mw_api_content *content = view->content;
    size_t values = content->values.list.len;
    self->spent += content->limits.len + content->pattern.len;
    view->shows_values = values <= SHORT_VALUES && !content->values.is_too_long;
    self->spent += view->shows_values ? values : content->values.sample.len;
    if (!view->shows_values && !content->values.is_too_long)
        schedule(self, at, show_values, values <= LONG_VALUES ? TO_VALUES : TO_LONG_VALUES);
    if (content->defined_count > 0 || content->others) {
        self->spent += NOTE_COST;
        schedule(self, at, open_object,
                 at.is_needed ? TO_NEEDED : TO_REQUIRED + size_distance(content));
    }
    if (content->choices.count > 0) {
        self->spent += NOTE_COST;
        if (at.choice_depth < MOST_NESTED_CHOICES)
            schedule(self, at, show_choices, TO_CHOICES);
    }
    if (holds_arrays(content))
        schedule(self, at, show_items, TO_ITEMS);
    else
        show_items(self, &at);
}

/*
 * Whether all uses of a content in a definition show the same view of it, which ends recursion.
 * A choice within a choice does not: a reference could then lead back to itself with no value
 * between, and validators would never finish.
 */
static bool is_shared(const mw_api_content *content, step at)
{
    if (content->choices.count > 0)
        return at.choice_depth == 0;
    return content->defined_count > 0 || content->others || holds_arrays(content) ||
           content->values.list.len > SHORT_VALUES;
}

static void describe(planner *self, step at)
{
    mw_api_description text = at.slot->description;
    const mw_api_slot *first = at.slot->view->first_use;
    /* A component's own description is given once. */
    if (text.full.len == 0 || (first != at.slot && first->description.full.ptr == text.full.ptr))
        return;
    schedule(self, at, show_brief_description, TO_BRIEF_DESCRIPTION);
    if (text.full.len > text.brief.len)
        schedule(self, at, show_full_description, TO_FULL_DESCRIPTION);
}

static mw_api_slot *place(planner *self, const mw_api_schema *schema, step at)
{
    mw_api_content *content = schema->content;
    bool shares = is_shared(content, at);
    mw_api_view *view = shares ? mw_map_get(&self->views, MW_ADDRESS_KEY(&content)) : NULL;
    bool is_new = !view;
    view = is_new ? mw_new(self->arena, mw_api_view) : view;
    mw_api_slot *slot = at.slot ? at.slot : mw_new(self->arena, mw_api_slot);
    if (!view || !slot)
        return NULL;
    slot->schema = schema;
    slot->view = view;
    if (slot->description.full.len == 0)
        slot->description = schema->description;
    at.slot = slot;
    at.rank += schema->remarks.is_deprecated ? TO_DEPRECATED : 0;
    view->uses++;
    view->nullable_uses += schema->remarks.is_nullable;
    self->spent += SLOT_COST + schema->fallback.len + (is_new ? 0 : NOTE_COST);
    if (is_new) {
        view->content = content;
        view->first_use = slot;
        if (shares)
            mw_map_put(self->arena, &self->views, MW_ADDRESS_KEY(&view->content), view);
        open_view(self, at);
    }
    describe(self, at);
    return slot;
}

mw_api_slot *mw_api_plan(mw_arena *arena, const mw_schemas_argument *arguments, size_t count)
{
    planner self = {.arena = arena};
    mw_api_slot *slots = mw_new_array(arena, mw_api_slot, count + 1);
    for (size_t i = 0; slots && i < count; i++) {
        const mw_schemas_argument *argument = &arguments[i];
        slots[i].description = mw_api_describe(arena, argument->description);
        self.spent += argument->name.len;
        place(&self, argument->shape ? argument->shape : mw_api_schema_load(NULL),
              (step){.slot = &slots[i],
                     .is_needed = argument->required,
                     .rank = argument->required ? 0 : TO_OPTIONAL_ARGUMENT});
    }
    self.budget = MW_MAX(BUDGET, self.spent + LEAST_BUDGET);
    for (size_t rank = 0; rank < RANKS; rank++)
        for (const step *at = self.waiting[rank].first; at && has_room(&self); at = at->next)
            at->take(&self, at);
    return arena->failed ? NULL : slots;
}
