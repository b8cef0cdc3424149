#pragma once

#include "run/GateRun.h"
#include "tools/run/Migrating.h"

#include <QString>

#include <future>

namespace countersign::run {

/// Plays both `countersign run` and its tool, one statement at a time.
class PlayedTool {
protected:
    using Stage = model::RunStatus::Stage;
    using State = model::RequestState;

    struct Sent {
        std::string sql;
        std::vector<postgres::Value> values = {};
    };

    /// The SQLSTATE and message of what went wrong, or `ok`.
    static QString attempt(const std::function<void()>& work)
    {
        try {
            work();
            return "ok";
        } catch (const postgres::QueryError& error) {
            return QString::fromStdString(error.sqlState() + ' ' + error.what());
        } catch (const postgres::ConnectionError& error) {
            return QString("no connection: ") + error.what();
        }
    }

    static QString connectTo(const std::string& url)
    {
        return attempt([&] { postgres::Connection(url).query("select"); });
    }

    QString send(const Sent& sent)
    {
        return attempt([&] { m_tool->query(sent.sql, sent.values); });
    }

    void begin()
    {
        m_run.emplace(m_scene->gate.url(), "a tool", std::stop_token());
        m_tool.emplace(m_run->rehearsalUrl());
    }

    void propose(const std::vector<Sent>& statements)
    {
        begin();
        for (const auto& sent : statements) {
            m_tool->query(sent.sql, sent.values);
        }
        m_run->propose("");
        m_held = m_scene->gate.nextPending();
    }

    void approve(std::optional<std::int64_t> maxRows = std::nullopt)
    {
        m_scene->gate.approve(m_held, maxRows);
        while (m_run->status().stage == Stage::Waiting) {
            m_run->refresh();
        }
        m_tool.emplace(m_run->runUrl());
    }

    /// Whether it becomes a request of its own, which is then rejected.
    bool isHeld(const Sent& sent)
    {
        auto result = std::async(std::launch::async, [&] { return send(sent); });
        const auto stray = m_scene->gate.nextPending();
        m_scene->gate.reject(stray);
        return !stray.request.toolRun && result.get().startsWith("42501");
    }

    /// Its server runs on this machine, in its data folder.
    std::filesystem::path serverFolderOfClone()
    {
        const auto process = m_tool->query("select pg_backend_pid()").rows.at(0).at(0).value();
        return std::filesystem::read_symlink("/proc/" + process + "/cwd");
    }

    QString outcome(State state) const
    {
        return QString::fromStdString(m_scene->gate.awaitState(m_held.id, state).outcome.value().detail);
    }

    QString value(std::string_view sql) const { return QString::fromStdString(m_scene->database.value(sql)); }

    std::optional<test::Migrating> m_scene;
    std::optional<GateRun> m_run;
    std::optional<postgres::Connection> m_tool;
    test::HeldRequest m_held;
};

} // namespace countersign::run
