#include "shim.h"

#include <benchmark/benchmark.h>

#include <map>
#include <string>

namespace {

std::map<std::string, shim_case *> cases;

// Prints as usual, and keeps each case's best time for the table of ratios.
class Recorder : public benchmark::ConsoleReporter {
  public:
    Recorder() : ConsoleReporter(OO_None) {
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type != Run::RT_Iteration)
                continue;
            double seconds = run.cpu_accumulated_time / static_cast<double>(run.iterations);
            double &best = cases.at(run.run_name.function_name)->best_seconds;
            if (best == 0 || seconds < best)
                best = seconds;
        }
        ConsoleReporter::ReportRuns(runs);
    }
};

void measure(benchmark::State &state, const shim_case *c) {
    // An untimed pass fills the caches, and lets RE2 build its automaton.
    state.counters["flagged"] = static_cast<double>(c->run(c));
    while (state.KeepRunning())
        benchmark::DoNotOptimize(c->run(c));
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(c->bytes));
}

} // namespace

void shim_initialize(int *argc, char **argv, void (*print_help)(void)) {
    benchmark::Initialize(argc, argv, print_help);
}

void shim_register(const char *name, shim_case *c) {
    cases[name] = c;
    benchmark::RegisterBenchmark(name, measure, c)->Unit(benchmark::kMicrosecond);
}

void shim_run(void) {
    Recorder recorder;
    benchmark::RunSpecifiedBenchmarks(&recorder);
    benchmark::Shutdown();
}
