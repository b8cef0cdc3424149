#include "Requests.h"

#include "signing/Digest.h"

namespace countersign::test {
namespace {

using model::Basis;
using model::FindingKind;
using model::Operation;
using model::Reach;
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

/// Select, insert, update and delete alike.
void addCells(model::Access& access, const std::string& relation, const std::string& persona,
              const model::Ability& before, const model::Ability& after)
{
    for (const auto operation : {Operation::Select, Operation::Insert, Operation::Update, Operation::Delete}) {
        access.matrix.push_back({persona, relation, operation, before, after, before != after});
    }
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
    model::Access& access = request.evidence.access;
    access = {
        model::Verdict::Violated,
        "1 leak",
        {{FindingKind::Leak, "A member reads the documents of other teams.", "public.documents", "member",
          Operation::Select, "-- as member 7\nset local role authenticated;\nselect * from documents where id = 3;"},
         {FindingKind::Advice,
          "`documents_read` overlaps another policy.",
          "public.documents",
          {},
          {},
          {},
          model::Lint{"multiple_permissive_policies", model::LintCategory::Performance}}},
        {{FindingKind::Lockout, "A visitor cannot read public notes.", "public.notes", "visitor", Operation::Select,
          "select * from notes;"}}};
    access.tried = {"Read and wrote 24 generated rows as 2 personas."};
    const model::Ability team{Reach::Some, "team's rows"};
    addCells(access, "public.documents", "member", team, team);
    access.matrix.front() = {"member", "public.documents", Operation::Select, team, {Reach::All}, true, true};
    addCells(access, "public.documents", "visitor", {Reach::None}, {Reach::None});
    addCells(access, "public.comments", "member", team, team);
    return request;
}

model::Request tableWithoutRule()
{
    model::Request request = requestFor({"create table todos (id bigint primary key, owner_id uuid, body text)",
                                         {},
                                         {"public.todos"},
                                         StatementClass::Schema,
                                         {"creates a table"}});
    request.claims = {"Each user gets a <b>private</b> list",
                      "[tables.\"public.todos\"]\nmember.select = \"owner_id = :me\"\n"};
    request.evidence.impact = {.rowsAreComplete = true,
                               .schemaDiff = "+CREATE TABLE public.todos ();\n",
                               .isRehearsed = true,
                               .schemaChanges = {{model::SchemaAction::Create, "table", "public.todos"}}};
    model::Access& access = request.evidence.access;
    access = {
        .summary = "public.todos has no rule",
        .findings = {{FindingKind::Gap, "No rule says who may reach `public.todos`.", "public.todos"}},
        .observations = {"Anyone can read and delete every row of public.todos"},
        .offers = {{"public.todos", model::RuleSource::Drafted, "[tables.\"public.todos\"]\nmember.select = true\n"},
                   {"public.todos", model::RuleSource::Agent, request.claims.rules}},
        .rulesSha256 = signing::sha256Hex("rules")};
    addCells(access, "public.todos", "member", {Reach::Absent}, {Reach::All});
    addCells(access, "public.todos", "visitor", {Reach::Absent}, {Reach::All});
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
