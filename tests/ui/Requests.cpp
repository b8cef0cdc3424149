#include "Requests.h"

#include "signing/Digest.h"

namespace countersign::test {
namespace {

using model::Basis;
using model::RowAction;
using model::StatementClass;

model::Request requestFor(model::Statement statement)
{
    return {.id = signing::randomRequestId(),
            .created = os::now(),
            .expires = os::now() + std::chrono::minutes(15),
            .agent = {"assistant", "psql"},
            .target = {"app", "production", "db.example.com", 5432, "postgres", "migrator", {"public"}},
            .settings = {{"DateStyle", "ISO, MDY"}, {"TimeZone", "UTC"}},
            .statementClass = statement.statementClass,
            .statements = {std::move(statement)}};
}

model::RowChange deleted(const std::string& relation, std::int64_t count, const std::string& through)
{
    return {relation, RowAction::Delete, count, Basis::Counted, "", count * 8, Basis::Counted, through};
}

} // namespace

model::Request cascadingDelete()
{
    model::Request request = requestFor(
        {"delete from teams where id = $1", {"8"}, {"public.teams"}, StatementClass::Destructive, {"deletes rows"}});
    request.evidence.impact = {
        .rows = {deleted("public.teams", 1, ""), deleted("public.comments", 100, "public.documents"),
                 deleted("public.documents", 20, "public.teams")},
        .rowsAreComplete = true,
        .samples = {{0, "public.teams", RowAction::Delete, {"id", "name"}, {{{"8", "Team 8"}, {}}}}}};
    request.evidence.access = {model::Verdict::Holds, "this changes no policy or grant"};
    return request;
}

model::Request updateInTransaction()
{
    model::Request request =
        requestFor({"-- Publish them all\nupdate notes\n   set is_public = true, updated_at = now()\n"
                    " where body <> 'draft' or owner_id = $1",
                    {std::nullopt},
                    {"public.notes"},
                    StatementClass::Destructive,
                    {"overwrites rows"}});
    request.transaction = {{{"insert into teams (name) values ($1)", {"Ops"}, StatementClass::Write, "INSERT 0 1"}}, 2};
    request.evidence.impact = {
        .rows = {{"public.notes", RowAction::Update, 1200, Basis::Estimated, "the count took too long", 9000,
                  Basis::Estimated}},
        .samples = {{0,
                     "public.notes",
                     RowAction::Update,
                     {"id", "body", "is_public", "updated_at"},
                     {{{"1", "<b>Hi</b>", "f", "2026-03-01"}, {"1", "<b>Hi</b>", "t", std::nullopt}},
                      {{"2", std::nullopt, "t", "2026-03-02"}, {"2", std::nullopt, "t", std::nullopt}}},
                     {"updated_at"}}},
        .notes = {"A trigger on public.notes may change other rows."}};
    request.evidence.access = {model::Verdict::Holds, "this changes no policy or grant"};
    return request;
}

model::Request leakingPolicy()
{
    model::Request request = requestFor({"alter policy documents_read on documents using (true)",
                                         {},
                                         {"public.documents"},
                                         StatementClass::Access,
                                         {"changes a policy"}});
    request.evidence.impact = {.rowsAreComplete = true,
                               .schemaDiff = "--- before\n+++ after\n@@ -1,2 +1,2 @@\n"
                                             " CREATE POLICY documents_read ON public.documents\n"
                                             "-    USING (private.role_in(team_id) IS NOT NULL);\n+    USING (true);\n",
                               .isRehearsed = true,
                               .locks = {{"public.documents", "AccessExclusiveLock"}}};
    request.evidence.access = {model::Verdict::Violated,
                               "1 leak",
                               {{model::FindingKind::Leak, "reads the documents of other teams", "public.documents",
                                 "member", model::Operation::Select, "select * from public.documents where id = 3"}}};
    return request;
}

model::Request cascadingDrop()
{
    model::Request request = requestFor({"drop table documents cascade",
                                         {},
                                         {"public.documents"},
                                         StatementClass::Destructive,
                                         {"drops `public.documents`"}});
    constexpr auto drop = model::SchemaAction::Drop;
    request.evidence.impact = {
        .rows = {deleted("public.documents", 160, "")},
        .rowsAreComplete = true,
        .discards = {{0, "public.documents", true, 96 << 10}},
        .isRehearsed = true,
        .schemaChanges = {{drop, "table", "public.documents"},
                          {drop, "view", "public.recent", true},
                          {drop, "constraint", "comments_document_id_fkey on public.comments", true}}};
    return request;
}

model::Request longRewrite()
{
    model::Request request = requestFor({"alter table events add token uuid default gen_random_uuid()",
                                         {},
                                         {"public.events"},
                                         StatementClass::Schema,
                                         {"changes `public.events`"}});
    constexpr std::int64_t bytes = std::int64_t{2} << 30;
    request.evidence.impact = {
        .rowsAreComplete = true,
        .isRehearsed = true,
        .schemaChanges = {{model::SchemaAction::Create, "column", "token on public.events"}},
        .locks = {{"public.events", "AccessExclusiveLock"}},
        .work = {{model::WorkKind::Rewrite, "public.events", 10'000'000, bytes, bytes, 170}},
        .cautions = {
            {model::CautionKind::QueuesBehind, 0, "It would queue behind a transaction that is 9 minutes old."},
            {model::CautionKind::SaferForm, 0, "Add the column with no default, and fill it in batches."}}};
    return request;
}

model::Request unreviewable(const std::string& sql)
{
    model::Request request = requestFor({sql, {}, {}, StatementClass::Opaque, {"its effect is not evident"}});
    request.evidence.access.summary = "the statement was not rehearsed";
    return request;
}

} // namespace countersign::test
