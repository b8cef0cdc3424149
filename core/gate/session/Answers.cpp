#include "session/Answers.h"

#include "model/Encoding.h"
#include "session/Errors.h"
#include "session/Values.h"
#include "signing/Digest.h"

namespace countersign::session {
namespace {

std::vector<std::string> argumentsOf(const Step& step, const Encoding& encoding)
{
    const auto bound = step.portal ? boundValuesOf(*step.portal) : std::vector<BoundValue>();
    std::vector<std::string> texts;
    for (const auto& argument : step.statement->call->arguments) {
        const auto* index = std::get_if<std::size_t>(&argument);
        if (index == nullptr) {
            texts.push_back(std::get<std::string>(argument));
            continue;
        }
        if (*index >= bound.size() || !bound[*index].bytes) {
            throw errors::Abort{errors::unknownGateFunction()};
        }
        auto text = encoding.toUtf8(*bound[*index].bytes);
        if (!text || text->find('\0') != std::string::npos) {
            throw errors::Abort{errors::invalidEncoding(encoding.name())};
        }
        texts.push_back(std::move(*text));
    }
    return texts;
}

} // namespace

Answers::Answers(Link& link, Examiner& examiner, Drafter& drafter)
    : m_link(link)
    , m_examiner(examiner)
    , m_drafter(drafter)
{
}

Task<std::string> Answers::answer(const Batch& batch, const Step& step)
{
    if (batch.encoding.name() != "UTF8" && batch.encoding.name() != "SQL_ASCII") {
        throw errors::Abort{errors::gateCallNeedsUtf8()};
    }
    auto arguments = argumentsOf(step, batch.encoding);
    if (step.statement->call->name != "check" || arguments.size() != 1) {
        throw errors::Abort{errors::unknownGateFunction()};
    }
    return check(std::move(arguments.front()));
}

Task<std::string> Answers::check(std::string sql)
{
    Unit unit{.end = Unit::End::Query};
    wire::encode(unit.bytes, wire::Query{sql});
    const auto batch = std::make_shared<Batch>(std::move(unit), Encoding("UTF8"));
    const auto examination = co_await m_examiner.examine(batch, Examiner::Depth::AsIfHeld);
    if (const auto& objection = examination->plan.objection) {
        throw errors::Abort{*objection};
    }
    if (examination->plan.statements.empty()) {
        throw errors::Abort{errors::nothingToCheck()};
    }
    auto request = co_await m_drafter.draftAndReview(batch, examination);
    request.id = signing::randomRequestId();
    request.gate = m_link.host().terms().gate;
    request.created = request.expires = m_link.host().wallClock();
    co_return model::encode(request);
}

} // namespace countersign::session
