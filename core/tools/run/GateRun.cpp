#include "run/GateRun.h"

#include "model/Encoding.h"
#include "postgres/Url.h"

namespace countersign::run {

GateRun::GateRun(std::string gateUrl, const std::string& command, const std::stop_token& stop)
    : m_url(std::move(gateUrl))
    , m_connection(m_url, "countersign run")
{
    const std::stop_callback cancelling(stop, [this] { m_connection.cancel(); });
    call("SELECT countersign.run_begin($1)", {command});
}

std::string GateRun::rehearsalUrl() const
{
    return postgres::withOptions(m_url, {{"dbname", m_status.rehearsalDatabase}});
}

std::string GateRun::runUrl() const
{
    return postgres::withOptions(m_url, {{"dbname", m_status.runDatabase}});
}

void GateRun::propose(const std::string& reason)
{
    call("SELECT countersign.run_propose($1)", {reason});
}

void GateRun::refresh()
{
    call("SELECT countersign.run_status()");
}

void GateRun::end(const std::string& why)
{
    call("SELECT countersign.run_end($1)", {why});
}

void GateRun::call(std::string_view sql, const std::vector<postgres::Value>& arguments)
{
    const auto answer = m_connection.query(sql, arguments);
    if (answer.rows.size() != 1 || answer.rows.front().size() != 1) {
        throw model::FormatError("the answer is not one value; does the URL lead to a gate?");
    }
    m_status = model::decodeRunStatus(answer.rows.front().front().value_or(""));
}

} // namespace countersign::run
