#include "support/diffs.h"

#include "model/combine.h"

const char *method_with(const char *name, unsigned invocations, const char *sites)
{
    return formatted("- {name: '%s', invocations: %u, sites: [%s]}\n", name, invocations, sites);
}

const char *one_site(const char *fields)
{
    return method_with("a.B.f()void", 100000, formatted("{index: 7, %s}", fields));
}

const char *one_branch(unsigned taken, unsigned count)
{
    return one_site(formatted("kind: branch, op: ifeq, count: %u, taken: %u", count, taken));
}

const char *one_typed_site(const char *op, const char *mix)
{
    const char *rows = "";
    uint64_t total = 0, count = 0;
    unsigned listed = 0;
    for (struct slice rest = slice_of(mix), row, name; take_item(&rest, ", ", &row);
         total += count, listed++) {
        ck_assert(take_until(&row, " ", &name) && take_unsigned(&row, &count));
        rows = formatted("%s{name: '%.*s', count: %u},", rows, SLICE_ARGUMENTS(name),
                         (unsigned)count * 100);
    }
    return one_site(formatted("kind: type, op: %s, count: 100000, morphism: %u, types: [%s]", op,
                              listed + (total < 1000), rows));
}

const char *one_call(const char *mix)
{
    return one_typed_site("invokeinterface a.I.g", mix);
}

const char *two_methods(unsigned a, unsigned b)
{
    return joined(method_with("a", a, ""), method_with("b", b, ""));
}

const char *joined(const char *first, const char *second)
{
    return formatted("%s\n%s\n", first, second);
}

struct profile *two_runs(const char *first, const char *second)
{
    CLEANUP(profile_deinit) struct profile total = {0};
    unsigned notes = 0;
    const char *runs[] = {first, second};
    for (size_t i = 0; i < LENGTH_OF(runs); i++) {
        const struct profile *run = jvm_profile(runs[i]);
        assert_ok(combine_headers(&total.arena, &total.header, &run->header, 1, &notes));
        FOR_EACH (info, run->methods)
            ck_assert(VECTOR_PUSH(&total.methods, *info));
    }
    assert_ok(combine_equal_records(&total, &notes));
    return loaded(rendered(render_baseline, &total));
}

struct diff *compared(const char *old_methods, const char *new_methods)
{
    return diffed(jvm_profile(old_methods), jvm_profile(new_methods), NULL);
}

struct diff *diffed_without_notes(const struct profile *old_profile,
                                  const struct profile *new_profile, unsigned fail_on)
{
    struct diff *diff = new_diff();
    const struct diff_options options = {.old_name = "old", .new_name = "new", .fail_on = fail_on};
    assert_ok(diff_profiles(old_profile, new_profile, &options, diff));
    return diff;
}

const char *explanations(const struct diff *diff)
{
    const char *lines = "";
    FOR_EACH (change, diff->findings.changes)
        lines = formatted("%s%s: %s: %s\n", lines, severity_names[change->severity],
                          change->rule->title, change->why);
    return lines;
}

const char *remarks(const struct diff *diff)
{
    const char *lines = "";
    FOR_EACH (remark, diff->findings.remarks)
        lines = formatted("%s%s\n", lines, *remark);
    return lines;
}

const char *agreed_findings(const struct profile *old_profile, const struct profile *new_profile)
{
    const char *with_notes = findings(diffed(old_profile, new_profile, NULL)),
               *without = findings(diffed_without_notes(old_profile, new_profile, FAIL_ON_DEFAULT));
    return strcmp(with_notes, without) ? formatted("%s, but without --all %s", with_notes, without)
                                       : with_notes;
}

const char *notes_of_pass(const struct diff *diff)
{
    return diff_failed(diff) ? formatted("the findings %s", findings(diff)) : explanations(diff);
}

const char *reported(diff_renderer *render, const struct diff *diff)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    assert_ok(render(&out, diff, false));
    return formatted("%s", buffer_string(&out));
}
