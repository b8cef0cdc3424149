#pragma once

#include "session/Batch.h"
#include "session/Names.h"
#include "session/Pipeline.h"

namespace countersign::session {

/// Turns steps into messages, and keeps the names in step with what the server has accepted. The steps must outlive
/// the replies.
class Sender {
public:
    struct Options {
        bool withholdsCompletion = false;
        /// The gate's own block would otherwise make the server warn of a transaction that the client never began.
        bool hidesNestingWarning = false;
        /// Replaces the value that a SHOW returns.
        std::optional<std::string> shownValue;
    };

    /// Hears of each statement that completes, with its command tag.
    using Completed = std::function<void(const Step&, std::string_view tag)>;

    Sender(Pipeline& pipeline, Names& names, Completed completed);

    /// For a Parse, Bind, Describe or Close.
    void sendPreparation(const Batch& batch, const Step& step);
    /// For an Execute, or for adjacent parts of a Query, which travel together.
    void sendExecution(const Batch& batch, std::span<const Step> steps, const Options& options);
    void answerForGate(const Batch& batch, const Step& step);
    void sendFailure(const Step& step, const wire::Diagnostic& error);

private:
    void describeDeferred(const Batch& batch, const Step& step);
    /// The name under which the server has the statement of a deferred portal.
    std::string_view statementBehind(const Batch& batch, const Step& step, const wire::Bind& bind);
    std::string_view parseAfresh(const Batch& batch, const Step& step);
    Handling handlingOf(std::span<const Step> steps, const Options& options, std::size_t charactersBefore);

    Pipeline& m_pipeline;
    Names& m_names;
    Completed m_completed;
    /// How far into the present Query its characters have been counted, in bytes and in characters.
    std::pair<std::size_t, std::size_t> m_counted;
};

} // namespace countersign::session
