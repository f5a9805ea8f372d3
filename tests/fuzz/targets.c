#include "fuzz/targets.h"

#include "family/chakra/family.h"
#include "family/jvm/classes/binding.h"
#include "family/jvm/classes/class_file.h"
#include "family/jvm/classes/creations.h"
#include "family/jvm/family.h"
#include "family/jvm/live/snapshot.h"
#include "family/jvm/live/stacks.h"
#include "family/v8/profile/profile.h"
#include "family/v8/script/coverage.h"
#include "load/format.h"
#include "load/load.h"
#include "model/combine.h"
#include "model/kept_samples.h"
#include "model/selection.h"
#include "packed/layout.h"
#include "packed/writer.h"
#include "render/render.h"
#include "report/report.h"
#include "suite/suite.h"
#include "support/fake_jvm.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "fuzz target: %s\n", what);
    abort();
}

static void require_ok(struct error *error)
{
    require(!error, error ? error_message(error) : "");
}

/* What a writer wrote loads, and is written the same way again. */
static void check_round_trip(profile_renderer *render, const struct profile *profile)
{
    CLEANUP(buffer_deinit) struct buffer first = {0};
    CLEANUP(buffer_deinit) struct buffer second = {0};
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(profile_deinit) struct profile copy = {0};
    require_ok(render(&first, profile));
    require_ok(input_from_bytes(&input, "written", first.data, first.length));
    require_ok(load_input(&input, NULL, &copy));
    require_ok(render(&second, &copy));
    bool same = slice_same(buffer_slice(&first), buffer_slice(&second));
    if (!same)
        fprintf(stderr, "%s\nbecame\n%s", buffer_string(&first), buffer_string(&second));
    require(same, "a round trip changed the text");
}

/* Leaves out one method, and judges the change in cost both ways. */
static void use_cost(const struct profile *profile)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    CLEANUP(input_deinit) struct input input = {0};
    CLEANUP(profile_deinit) struct profile part = {0};
    const char *glob = profile->methods.items[profile->methods.length / 2].name;
    require_ok(render_profb(&out, profile));
    require_ok(input_from_bytes(&input, "written", out.data, out.length));
    require_ok(load_input(&input, NULL, &part));
    require_ok(selection_apply(&(struct selection){.exclude = {&glob, 1}}, &part));
    for (int is_back = 0; is_back < 2; is_back++) {
        CLEANUP(diff_deinit) struct diff diff = {0};
        const struct diff_options options = {"a", "b", .has_budget = true, .budget = 0.02};
        struct error *error =
            diff_profiles(is_back ? &part : profile, is_back ? profile : &part, &options, &diff);
        require(error || isfinite(diff.ledger.impact), "an impact is no number");
        error_destroy(error ? error : report_text(&out, &diff, false));
    }
}

static void use_profile(struct profile *profile, size_t choice)
{
    static profile_renderer *const stored[] = {render_yaml, render_json, render_profb,
                                               render_baseline};
    static profile_renderer *const shown[] = {render_jvmci, render_iprof, render_profile_html};
    CLEANUP(buffer_deinit) struct buffer out = {0};
    CLEANUP(diff_deinit) struct diff diff = {0};
    if (!profile->methods.length)
        return;
    check_round_trip(stored[choice % LENGTH_OF(stored)], profile);
    error_destroy(shown[choice % LENGTH_OF(shown)](&out, profile));
    error_destroy(diff_profiles(profile, profile,
                                &(struct diff_options){.old_name = "a",
                                                       .new_name = "b",
                                                       .policy = NULL,
                                                       .fail_on = FAIL_ON_DEFAULT,
                                                       .all = true},
                                &diff));
    require(!diff_failed(&diff), "a profile differs from itself");
    if (profile_has_cost(&profile->header))
        use_cost(profile);
    FOR_EACH (info, profile->methods) {
        struct profiling_info sum;
        unsigned notes = 0;
        require_ok(combine_infos(&profile->arena, &profile->header,
                                 (struct weighted_info[]){{info, 1}, {info, 2}}, 2, &sum, &notes));
    }
}

static void fuzz_format(const struct input_format *format, struct input *input)
{
    CLEANUP(profile_deinit) struct profile profile = {.header = {.family = FAMILY_JVM, .runs = 1}};
    if (format == &profb_input &&
        input->storage.length >= PACKED_PREAMBLE_BYTES + PACKED_CHECKSUM_BYTES) {
        input->storage.length -=
            PACKED_CHECKSUM_BYTES; /* so that a mutation gets past the checksum */
        packed_seal(&input->storage, 0);
        input->text = buffer_slice(&input->storage);
    }
    size_t choice = slice_length(input->text);
    input->may_be_partial = choice % 5 == 0;
    struct error *error = format->recognises(input->text) ? format->load(input, NULL, &profile)
                                                          : load_input(input, NULL, &profile);
    if (!error)
        use_profile(&profile, choice);
    error_destroy(error);
}

static void fuzz_class(struct input *input)
{
    struct site site = {.kind = SITE_TYPE, .index = 8, .op = "invokeinterface Tolls$Tariff.cents"};
    struct profiling_info info = {.name = "Tolls.toll(Tolls$Trip)int", .sites = {&site, 1}};
    struct method_lines lines = {0};
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(creation_index_deinit) struct creation_index creations = {.arena = &arena};
    error_destroy(class_file_map(input->text, &info, false, &arena, &lines));
    error_destroy(creation_index_add(&creations, input->text));
    struct class_body body;
    error_destroy(class_body_read(&arena, input->text, "Tolls", true, &body));
}

/* Every class gets the same body, so that no source in the log leads to a real file. */
static void fuzz_class_log(struct input *input)
{
    CLEANUP(linker_deinit) struct linker linker = {0};
    struct body_method method = {.signature = slice_of("f()int"), .access = ACCESS_PUBLIC};
    const struct class_body body = {.major_version = 61, .methods = {&method, 1}};
    require_ok(class_log_read(&linker.log, input->text));
    for (int is_ready = 0; is_ready < 2; is_ready++) {
        for (size_t i = 0; i < linker.log.by_name.capacity; i++) {
            const struct name_entry *entry = &linker.log.by_name.slots[i];
            for (struct loaded_class *class = entry->name ? entry->pointer : NULL; class;
                 class = class->namesake) {
                class->body = &body;
                class->was_sought = true;
                if (!is_ready)
                    continue;
                bind_by_subclasses(&linker, class, method.signature);
                bind_by_implementor(&linker, class, method.signature);
                linker_resolve(&linker, class, slice_of("missing()int"));
            }
        }
    }
}

static void fuzz_runtime_image(struct input *input)
{
    CLEANUP(buffer_deinit) struct buffer scratch = {0};
    struct runtime_image image = runtime_image_over(input->text);
    struct slice bytes;
    if (runtime_image_find(&image, "java.lang.Object", &scratch, &bytes))
        require(bytes.start >= input->text.start && bytes.end <= input->text.end,
                "a class lies outside its image");
}

static bool names_a_source_map_file(struct slice text)
{
    for (struct slice before; take_until(&text, "sourceMappingURL=", &before);) {
        if (!slice_starts_with(text, "data:application/json;base64"))
            return true;
    }
    return false;
}

/* What the recorder reads: a line of coverage, a line with a tree, and then the log. */
static void fuzz_node_run(struct input *input)
{
    CLEANUP(v8_log_deinit) struct v8_log log = {0};
    CLEANUP(profile_deinit) struct profile profile = {0};
    struct input coverage = {.name = "coverage"};
    struct slice tree;
    if (names_a_source_map_file(input->text) || !take_line(&input->text, &coverage.text) ||
        !take_line(&input->text, &tree))
        return;
    struct error *error = v8_log_read(input, &log);
    FOR_EACH (script, log.scripts)
        (*script)->tree = arena_text(&log.arena, tree.start, slice_length(tree));
    error = error ? error : coverage_add(&coverage, &log);
    error = error ? error : v8_make_profile(&log, true, NULL, &profile);
    if (!error)
        use_profile(&profile, slice_length(input->text));
    error_destroy(error);
}

/* Each three bytes of the input pick a byte of a small JVM's memory, and replace it. */
static void fuzz_running_jvm(struct input *input)
{
    CLEANUP(memory_release) struct fake_jvm *jvm = memory_allocate(1, sizeof *jvm);
    if (!jvm)
        return;
    fake_jvm_build(jvm, VM_FACT_COUNT);
    for (struct cursor edits = cursor_over(input->text); cursor_left(&edits) >= 3;) {
        size_t offset = jvm->meaningful[cursor_little_endian(&edits, 2) % jvm->meaningful_count];
        jvm->bytes[offset] = (uint8_t)cursor_little_endian(&edits, 1);
    }
    const struct selection everything = {0};
    CLEANUP(vm_deinit) struct vm vm = fake_jvm_vm(jvm);
    CLEANUP(live_stacks_deinit) struct live_stacks stacks = {&everything, .reader.symbols.vm = &vm};
    CLEANUP(profile_deinit) struct profile profile = {0};
    CLEANUP(profile_deinit) struct profile samples = {0};
    const struct code_sample sample = {jvm->stub_code, jvm->inlined_code};
    struct error *error = vm_open(&vm, FAKE_BASE);
    error = error ? error : live_stacks_add(&stacks, sample);
    error = error ? error : live_stacks_finish(&stacks, &samples);
    error = error ? error : snapshot_take(&vm, NULL, &profile);
    error = error ? error : profile_keep_samples(&profile, &samples);
    if (!error)
        use_profile(&profile, slice_length(input->text));
    error_destroy(error);
}

static void fuzz_suite(struct input *input)
{
    CLEANUP(suite_deinit) struct suite suite = {0};
    if (!slice_find(input->text, "/")) /* a policy's path must not lead to a real file */
        error_destroy(suite_read(&suite, input, "no-such-folder"));
}

static void fuzz_policy(struct input *input)
{
    CLEANUP(policy_deinit) struct policy policy = {0};
    CLEANUP(document_destroy) struct document *document = NULL;
    double thresholds[THRESHOLD_COUNT];
    struct error *error = document_create(input, input->text.start, DOCUMENT_YAML, &document);
    error_destroy(error ? error : policy_read(&policy, document));
    policy_thresholds(&policy, "app.Cache.get(int)int", thresholds);
}

bool fuzz_target_run(const char *name, const uint8_t *bytes, size_t length)
{
    static const struct {
        const char *name;
        const struct input_format *format;
        void (*run)(struct input *input);
    } targets[] = {{"hotspot", &hotspot_input, NULL},
                   {"jvmci", &jvmci_input, NULL},
                   {"compiler", &compiler_log_input, NULL},
                   {"baseline", &baseline_input, NULL},
                   {"profb", &profb_input, NULL},
                   {"dpl", &dpl_input, NULL},
                   {"yaml", &yaml_input, NULL},
                   {"json", &json_input, NULL},
                   {"iprof", &iprof_input, NULL},
                   {"v8log", &v8_log_input, NULL},
                   {"noderun", NULL, fuzz_node_run},
                   {"class", NULL, fuzz_class},
                   {"classlog", NULL, fuzz_class_log},
                   {"jimage", NULL, fuzz_runtime_image},
                   {"live", NULL, fuzz_running_jvm},
                   {"suite", NULL, fuzz_suite},
                   {"policy", NULL, fuzz_policy}};
    for (size_t i = 0; i < LENGTH_OF(targets); i++) {
        if (strcmp(name, targets[i].name) != 0)
            continue;
        CLEANUP(input_deinit) struct input input = {0};
        struct error *error = input_from_bytes(&input, "input", bytes, length);
        if (!error && targets[i].format)
            fuzz_format(targets[i].format, &input);
        else if (!error)
            targets[i].run(&input);
        error_destroy(error);
        return true;
    }
    return false;
}
