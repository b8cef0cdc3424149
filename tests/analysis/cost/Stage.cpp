#include "Stage.h"

#include <QStringList>

#include <array>

namespace countersign::test {

namespace {

constexpr auto moreObjects = R"(
    create table private.scraps as select n as id, 'scrap ' || n as body from generate_series(1, 300) n;
    create index scraps_id on private.scraps (id);
    create materialized view private.scrap_count as select 1 as id, count(*) as total from private.scraps;
    create unique index on private.scrap_count (id);
    create function private.widen(name text) returns void language plpgsql
        as $$ begin execute format('alter table private.scraps add %I int', name); end $$;
    create procedure private.migrate() language plpgsql as $$ begin
        alter table private.scraps alter id type bigint; commit;
        create index on private.invoices (cents); commit;
    end $$;
    analyze private.scraps;
)";

QString sortedList(QStringList entries)
{
    entries.sort();
    return entries.join("; ");
}

} // namespace

Stage::Stage()
{
    m_database.execute(moreObjects);
    m_twin = std::make_shared<twin::Twin>(twin::Options{.targetUrl = m_database.url()});
}

model::Impact Stage::review(Trial& trial, const std::string& script,
                            const std::function<void(review::Subject&)>& adjust) const
{
    auto subject = trial.subject(script);
    subject.twin = m_twin;
    if (adjust) {
        adjust(subject);
    }
    return trial.review(subject).impact;
}

model::Impact Stage::review(const std::string& script) const
{
    Trial trial(m_database);
    return review(trial, script);
}

const Stage& stage()
{
    static const Stage shared;
    return shared;
}

QString describeLocks(const std::vector<model::Lock>& locks)
{
    QStringList entries;
    for (const auto& lock : locks) {
        entries << QString::fromStdString(lock.relation + ' ' + lock.mode);
    }
    return sortedList(entries);
}

QString describeWork(const std::vector<model::Work>& work)
{
    constexpr std::array kinds = {"rewrite ", "scan ", "index "};
    QStringList entries;
    for (const auto& item : work) {
        entries << QString::fromStdString(kinds.at(static_cast<std::size_t>(item.kind)) + item.relation);
    }
    return sortedList(entries);
}

QString cautionsOf(const model::Impact& impact, model::CautionKind kind)
{
    QStringList messages;
    for (const auto& caution : impact.cautions) {
        if (caution.kind == kind) {
            messages << QString::fromStdString(caution.message);
        }
    }
    return messages.join('\n');
}

QString notesOf(const model::Impact& impact)
{
    return notesOf(model::Evidence{.impact = impact});
}

} // namespace countersign::test
