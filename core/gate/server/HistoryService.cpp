#include "server/HistoryService.h"

#include <algorithm>

namespace countersign::server {

HistoryService::HistoryService(const std::filesystem::path& ledgerFile, const queue::Queue& queue)
    : m_queue(queue)
    , m_reader(ledgerFile)
{
}

bool HistoryService::serve(const control::Call& call, const Respond& respond)
{
    const Answer answer = answerTo(call.body);
    if (!answer) {
        return false;
    }
    m_thread.post([serial = call.serial, answer, respond] { respond(frameOf(serial, answer)); });
    return true;
}

Answer HistoryService::answerTo(const control::CallBody& call) const
{
    if (const auto* page = std::get_if<control::SearchHistory>(&call)) {
        return search(*page);
    }
    if (const auto* timeline = std::get_if<control::GetTimeline>(&call)) {
        return [this, asked = *timeline] { return m_reader.timeline(asked.filter, asked.periods); };
    }
    if (const auto* get = std::get_if<control::GetEntry>(&call)) {
        return [this, sequence = get->sequence] { return entry(sequence); };
    }
    if (std::holds_alternative<control::ListFilterChoices>(call)) {
        return [this] { return m_reader.filterChoices(); };
    }
    return {};
}

Answer HistoryService::search(const control::SearchHistory& page) const
{
    return [this, page, live = m_queue.summaries()] {
        auto found = m_reader.search(page.filter, page.limit, page.before);
        // Only the queue knows who is waiting.
        for (auto& line : found.lines) {
            if (line.request && !model::isFinal(line.request->state)) {
                const auto known = std::ranges::find(live, line.request->id, &model::RequestSummary::id);
                line.request = known == live.end() ? *line.request : *known;
            }
        }
        return found;
    };
}

control::ReplyBody HistoryService::entry(std::int64_t sequence) const
{
    if (auto detail = m_reader.detail(sequence)) {
        return std::move(*detail);
    }
    return control::Failure{control::Failure::Cause::NotFound, "The history has no line with that number."};
}

} // namespace countersign::server
