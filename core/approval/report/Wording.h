#pragma once

#include "model/RequestRecord.h"

#include <chrono>
#include <string_view>

/// The words that console and terminal share. All results are plain text that has been through `visible`.
namespace countersign::report {

/// `In doubt`, for the name `in_doubt`
std::string nameAsWords(std::string_view name);

/// `1,204`
std::string number(std::int64_t value);

/// `1 row`, `1,204 rows`
std::string quantity(std::int64_t count, std::string_view noun);

/// `20`, `about 1,200` or `unknown`
std::string figure(std::optional<std::int64_t> count, model::Basis basis);

/// `20 of 160`, `20 of about 9,000`, `about 1,200` or `unknown`
std::string share(const model::RowChange& change);

/// `counted`, or `estimated` or `unknown` followed by the reason.
std::string basisText(const model::RowChange& change);

/// `In doubt`
std::string stateText(model::RequestState state);

/// `Access rules hold`, `Access rules violated` or `Access unknown`
std::string verdictText(model::Verdict verdict);

/// The verdict, followed by what it rests on.
std::string verdictText(const model::Access& access);

/// `Leak in public.documents (member, select): …`
std::string findingText(const model::Finding& finding);

/// `NULL`, or the value as a SQL literal, so that the two cannot be confused.
std::string valueText(const model::Value& value);

/// `db.example.com:5432 / postgres`
std::string addressText(const model::Target& target);

/// `14:32`, `23 h 59 min` or `3 days`. A span that is over reads `0:00`.
std::string timeSpan(std::chrono::seconds span);

/// `14:32 left`, `23 h 59 min left` or `expired`
std::string timeLeft(os::Time expires, os::Time now);

/// What a row cap, or the lack of one, means for this request, as a sentence.
std::string rowCapText(const model::Request& request, std::optional<std::int64_t> cap);

} // namespace countersign::report
