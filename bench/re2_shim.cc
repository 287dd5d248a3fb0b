#include "shim.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <memory>
#include <vector>

struct re2_set {
    RE2::Set set;
    std::vector<int> matches;
};

re2_set *re2_set_new(const char *const *patterns, size_t count) {
    RE2::Options options(RE2::Latin1);
    options.set_case_sensitive(false);
    // Room enough that the automaton is not thrown away and rebuilt during a run.
    options.set_max_mem(int64_t{1} << 30);
    std::unique_ptr<re2_set> made(new re2_set{{options, RE2::UNANCHORED}, {}});
    for (size_t i = 0; i < count; i++)
        if (made->set.Add(patterns[i], nullptr) < 0)
            return nullptr;
    return made->set.Compile() ? made.release() : nullptr;
}

int re2_set_match(re2_set *set, const char *text, size_t size) {
    RE2::Set::ErrorInfo error{};
    set->set.Match({text, size}, &set->matches, &error);
    return error.kind == RE2::Set::kNoError ? static_cast<int>(set->matches.size()) : -1;
}

void re2_set_free(re2_set *set) {
    delete set;
}
