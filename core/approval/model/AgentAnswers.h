#pragma once

#include "model/RequestRecord.h"

#include <string_view>

/// What the gate's own functions give an agent; see docs/gate-functions.md. Each `decode` throws FormatError.
namespace countersign::model {

/// From `request` and `submit`.
struct RequestStatus {
    /// Empty for a submitted text that passed, of which only `state` is known.
    RequestId id;
    RequestState state = RequestState::Reviewing;
    StatementClass statementClass = StatementClass::Opaque;
    os::Time created;
    os::Time expires;
    bool isUnattended = false;
    std::optional<RequestId> supersededBy;
    /// Absent until the review ends.
    std::optional<Request> request;
    /// Absent until it has ended.
    std::optional<Outcome> outcome;

    bool operator==(const RequestStatus&) const = default;
};

/// From `rules`. Both are absent where the target has no rules file.
struct RulesText {
    std::optional<std::string> text;
    std::optional<std::string> sha256;

    bool operator==(const RulesText&) const = default;
};

/// One of the lints from `advisors`. Its JSON is spelled as Supabase spells its own.
struct AdvisorLint {
    Lint lint;
    std::string title;
    /// What the advisor looks for.
    std::string description;
    /// What it found here.
    std::string detail;
    std::string remediation;
    /// Of the relation or function.
    std::string schema;
    std::string name;

    bool operator==(const AdvisorLint&) const = default;
};

enum class QuestionState { Open, Answered, Dismissed };

/// From `ask` and `question`.
struct Question {
    std::string id;
    std::string question;
    QuestionState state = QuestionState::Open;
    /// Present exactly once it is answered.
    std::optional<std::string> answer;
    os::Time asked;

    bool operator==(const Question&) const = default;
};

std::string_view nameOf(QuestionState value);

std::string encode(const RequestStatus& status);
std::string encode(const RulesText& rules);
/// As `{"lints": […]}`.
std::string encode(const std::vector<AdvisorLint>& lints);
std::string encode(const Question& question);

RequestStatus decodeRequestStatus(std::string_view text);
RulesText decodeRulesText(std::string_view text);
std::vector<AdvisorLint> decodeLints(std::string_view text);
Question decodeQuestion(std::string_view text);

} // namespace countersign::model
