#include "Generate.h"

#include "control/Client.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace countersign::bench {
namespace {

struct Search {
    std::string name;
    model::HistoryFilter filter;
};

std::vector<Search> searches()
{
    using model::EntryKind;
    return {{"Opening, with no filter", {}},
            {"A rare word", {"aardvark"}},
            {"A word that never occurs", {"zeppelin"}},
            {"A common word", {"insert"}},
            {"Two common words", {"insert unusual"}},
            {"Common words that never meet", {"insert select"}},
            {"A table's name", {"public.orders_17"}},
            {"A pasted statement", {"insert into orders_17 (id, reference, body) values ($1, $2, $3)"}},
            {"The start of very many words", {"ref"}},
            {"Target and agent", {.target = "app", .agent = "agent-3"}},
            {"Approver, verdict and outcome",
             {.approver = "approver-1", .verdict = model::Verdict::Violated, .state = model::RequestState::Failed}},
            {"Two kinds and a class",
             {.kinds = {EntryKind::Request, EntryKind::Refusal}, .statementClass = model::StatementClass::Destructive}},
            {"A word, in one month long ago",
             {"select", os::now() - std::chrono::days(300), os::now() - std::chrono::days(270)}}};
}

/// The median, and the least and the greatest, in milliseconds.
std::string timeRounds(const std::filesystem::path& socket, int rounds, const std::function<void()>& action)
{
    std::vector<double> times;
    for (int round = 0; round < rounds; ++round) {
        // The gate keeps the matches of its last search, which must not spare a round its work.
        control::Client(socket).search({{.target = "no such target"}});
        const auto start = std::chrono::steady_clock::now();
        action();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::ranges::sort(times);
    return fmt::format("{:.0f} ({:.0f}–{:.0f})", times.at(times.size() / 2), times.front(), times.back());
}

void measure(const std::filesystem::path& socket, int rounds)
{
    fmt::print("| Search | Lines found | First page, ms | With timeline and choices, ms |\n|---|---|---|---|\n");
    for (const Search& search : searches()) {
        model::Timeline timeline;
        const auto whole = timeRounds(socket, rounds, [&] {
            control::Client gate(socket);
            gate.search({search.filter});
            timeline = gate.timeline({search.filter});
            gate.filterChoices();
        });
        const auto page = timeRounds(socket, rounds, [&] { control::Client(socket).search({search.filter}); });
        fmt::print("| {} | {} | {} | {} |\n", search.name, std::reduce(timeline.counts.begin(), timeline.counts.end()),
                   page, whole);
    }
}

} // namespace
} // namespace countersign::bench

int main(int argc, char** argv)
try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() == 3 && arguments[0] == "generate") {
        countersign::bench::generateLedger(arguments[1], std::stoll(arguments[2]));
    } else if (arguments.size() == 3 && arguments[0] == "measure") {
        countersign::bench::measure(arguments[1], std::stoi(arguments[2]));
    } else {
        throw std::invalid_argument("Usage: history-bench generate FILE ENTRIES | measure SOCKET ROUNDS");
    }
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
