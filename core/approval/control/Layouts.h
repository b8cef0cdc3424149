#pragma once

#include "control/Messages.h"

#include <tuple>

/// The members of the messages that need no conversion, in the order in which they are written. Private to this module.
namespace countersign::control {

enum class Presence { Required, Optional };

template <typename Body, typename Value>
struct Member {
    constexpr Member(const char* name, Value Body::*pointer, Presence need = Presence::Required)
        : key(name)
        , field(pointer)
        , presence(need)
    {
    }

    Value& in(Body& body) const { return body.*field; }
    const Value& in(const Body& body) const { return body.*field; }

    const char* key;
    Value Body::*field;
    Presence presence;
};

/// The body has a JSON form of its own, which is the message's only member.
struct Whole {
    static auto& in(auto& body) { return body; }

    const char* key = nullptr;
    Presence presence = Presence::Required;
};

template <typename Body>
inline constexpr std::tuple<> layout;

// clang-format off
template <> inline constexpr std::tuple layout<ListHistory>{
    Member("before", &ListHistory::before, Presence::Optional), Member("limit", &ListHistory::limit, Presence::Optional)};
template <> inline constexpr std::tuple layout<GetRequest>{Member("id", &GetRequest::id)};
template <> inline constexpr std::tuple layout<Decide>{Member("id", &Decide::id), Member("receipt", &Decide::receipt)};
template <> inline constexpr std::tuple layout<RequestList>{
    Member("requests", &RequestList::requests), Member("has_more", &RequestList::hasMore)};
template <> inline constexpr std::tuple layout<model::RequestRecord>{Whole{"record"}};
template <> inline constexpr std::tuple layout<Accepted>{
    Member("approver", &Accepted::approver), Member("summary", &Accepted::summary)};
template <> inline constexpr std::tuple layout<Changed>{Member("summary", &Changed::summary)};

template <> inline constexpr std::tuple layout<Perform>{Member("receipt", &Perform::receipt)};
template <> inline constexpr std::tuple layout<Performed>{
    Member("approver", &Performed::approver), Member("message", &Performed::message)};
template <> inline constexpr std::tuple layout<FreezeList>{
    Member("freezes", &FreezeList::freezes), Member("agents", &FreezeList::agents)};
template <> inline constexpr std::tuple layout<GapList>{Member("gaps", &GapList::gaps)};
template <> inline constexpr std::tuple layout<GapsChanged>{Member("open", &GapsChanged::open)};
template <> inline constexpr std::tuple layout<GetDigest>{Member("since", &GetDigest::since, Presence::Optional)};
template <> inline constexpr std::tuple layout<model::Digest>{Whole{"digest"}};
template <> inline constexpr std::tuple layout<CheckTarget>{Member("target", &CheckTarget::target)};
template <> inline constexpr std::tuple layout<model::Access>{Whole{"access"}};
template <> inline constexpr std::tuple layout<DraftRules>{Member("target", &DraftRules::target)};
template <> inline constexpr std::tuple layout<RulesDraft>{Member("text", &RulesDraft::text)};

template <> inline constexpr std::tuple layout<SearchHistory>{
    Member("filter", &SearchHistory::filter, Presence::Optional),
    Member("before", &SearchHistory::before, Presence::Optional),
    Member("limit", &SearchHistory::limit, Presence::Optional)};
template <> inline constexpr std::tuple layout<model::HistoryLines>{
    Member("lines", &model::HistoryLines::lines), Member("has_more", &model::HistoryLines::hasMore)};
template <> inline constexpr std::tuple layout<GetTimeline>{
    Member("filter", &GetTimeline::filter, Presence::Optional),
    Member("periods", &GetTimeline::periods, Presence::Optional)};
template <> inline constexpr std::tuple layout<model::Timeline>{Whole{"timeline"}};
template <> inline constexpr std::tuple layout<model::FilterChoices>{Whole{"choices"}};
template <> inline constexpr std::tuple layout<GetEntry>{Member("sequence", &GetEntry::sequence)};
template <> inline constexpr std::tuple layout<model::EntryDetail>{Whole{"entry"}};
template <> inline constexpr std::tuple layout<model::ExportPage>{
    Member("text", &model::ExportPage::text), Member("last", &model::ExportPage::last),
    Member("total", &model::ExportPage::total), Member("has_more", &model::ExportPage::hasMore)};

template <> inline constexpr std::tuple layout<TargetInfo>{
    Member("name", &TargetInfo::name), Member("environment", &TargetInfo::environment),
    Member("has_rules", &TargetInfo::hasRules)};
template <> inline constexpr std::tuple layout<model::DatabaseServer>{
    Member("host", &model::DatabaseServer::host), Member("port", &model::DatabaseServer::port)};
template <> inline constexpr std::tuple layout<model::TargetAddress>{
    Member("name", &model::TargetAddress::name), Member("servers", &model::TargetAddress::servers),
    Member("database", &model::TargetAddress::database), Member("role", &model::TargetAddress::role),
    Member("project", &model::TargetAddress::project)};
template <> inline constexpr std::tuple layout<model::GateProcess>{
    Member("user", &model::GateProcess::user), Member("boot", &model::GateProcess::boot),
    Member("state_folder", &model::GateProcess::stateFolder), Member("state_device", &model::GateProcess::stateDevice),
    Member("state_inode", &model::GateProcess::stateInode)};
template <> inline constexpr std::tuple layout<model::Installation>{
    Member("process", &model::Installation::process), Member("files", &model::Installation::files),
    Member("has_all_files", &model::Installation::hasAllFiles), Member("targets", &model::Installation::targets),
    Member("agents", &model::Installation::agents)};
template <> inline constexpr std::tuple layout<ExamineTarget>{Member("target", &ExamineTarget::target)};
template <> inline constexpr std::tuple layout<model::TargetHealth>{
    Member("powers", &model::TargetHealth::powers), Member("is_supabase", &model::TargetHealth::isSupabase),
    Member("admits_anyone", &model::TargetHealth::admitsAnyone), Member("has_twin", &model::TargetHealth::hasTwin),
    Member("twin_note", &model::TargetHealth::twinNote)};
// clang-format on

} // namespace countersign::control
