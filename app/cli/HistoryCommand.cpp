#include "Commands.h"

#include "operate/History.h"
#include "operate/Oversight.h"

#include <algorithm>
#include <iostream>

namespace countersign::cli {
namespace {

struct HistoryOptions {
    bool wantsJson = false;
    bool wantsAll = false;
    std::optional<std::int64_t> limit;
    std::optional<std::int64_t> entry;
    model::HistoryFilter filter;
};

/// The names of an enumeration's values, from its first to `last`.
template <typename Enum>
std::vector<std::string> namesUpTo(Enum last)
{
    std::vector<std::string> names;
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        names.emplace_back(model::nameOf(static_cast<Enum>(value)));
    }
    return names;
}

template <typename Enum>
void addNamedOption(CLI::App* command, const std::string& name, std::optional<Enum>& value, Enum last,
                    const std::string& description)
{
    const auto parse = [&value](const std::string& text) { value = model::fromName<Enum>(text); };
    command->add_option_function<std::string>(name, parse, description)->check(CLI::IsMember(namesUpTo(last)));
}

void addTimeOption(CLI::App* command, const std::string& name, std::optional<os::Time>& time,
                   const std::string& description)
{
    const auto parse = [name, &time](const std::string& text) {
        time = operate::parseSince(text, os::now());
        if (!time) {
            throw CLI::ValidationError(name,
                                       "takes a time in the past, such as 7d, 2026-03-01 or 2026-03-01T10:00:00Z");
        }
    };
    command->add_option_function<std::string>(name, parse, description)->type_name("WHEN");
}

void addFilterOptions(CLI::App* command, model::HistoryFilter& filter)
{
    command->add_option("--search", filter.text, "Words that must all occur")->type_name("TEXT");
    addTimeOption(command, "--since", filter.since, "7d, 12h, 2026-03-01 or 2026-03-01T10:00:00Z");
    addTimeOption(command, "--until", filter.until, "Only before this time");
    const auto parseKinds = [&filter](const std::vector<std::string>& names) {
        for (const auto& name : names) {
            filter.kinds.push_back(model::fromName<model::EntryKind>(name).value());
        }
    };
    command->add_option_function<std::vector<std::string>>("--kind", parseKinds, "Any of these kinds of entry")
        ->delimiter(',')
        ->check(CLI::IsMember(namesUpTo(model::entryKinds.back())));
    command->add_option("--target", filter.target, "Only this target's")->type_name("NAME");
    command->add_option("--agent", filter.agent, "Only this agent's")->type_name("NAME");
    command->add_option("--approver", filter.approver, "Only what this approver signed")->type_name("NAME");
    addNamedOption(command, "--class", filter.statementClass, model::StatementClass::Destructive,
                   "The strictest class");
    addNamedOption(command, "--verdict", filter.verdict, model::Verdict::Unknown, "The access verdict");
    addNamedOption(command, "--outcome", filter.state, model::RequestState::Withdrawn, "Where a request stands");
}

} // namespace

void addHistoryCommand(Program& program)
{
    const auto options = std::make_shared<HistoryOptions>();
    CLI::App* history =
        program.root().add_subcommand("history", "List all requests, or search every kind of entry, newest first");
    history->add_flag("--json", options->wantsJson, "Print JSON");
    addCountOption(history, "--limit", options->limit, "List only the newest N");
    history->add_flag("--all", options->wantsAll, "List every kind of entry, as any filter does");
    addFilterOptions(history, options->filter);
    addCountOption(history, "--entry", options->entry, "Show the whole of entry N");

    program.onCommand(history, [&program, options] {
        const bool isSearch = options->wantsAll || options->filter != model::HistoryFilter();
        if (options->entry && (isSearch || options->limit)) {
            throw UsageError("--entry shows one entry, and takes no filter or limit");
        }
        const auto format = options->wantsJson ? operate::Format::Json : operate::Format::Text;
        control::Client gate(program.socket());
        if (options->entry) {
            operate::printEntry(gate, *options->entry, format, std::cout);
        } else if (isSearch) {
            operate::printSearch(gate, options->filter, options->limit, format, std::cout);
        } else {
            operate::printHistory(gate, options->limit, format, std::cout);
        }
        return exitDone;
    });
}

} // namespace countersign::cli
