#pragma once

#include "classify/Overloads.h"
#include "classify/Tracer.h"

namespace countersign::classify {

/// The parameters of the statement that a client sent.
struct Parameters {
    std::span<const postgres::Oid> types;
    BoundTexts values;
};

/// Looks up the names in a text, and hands the tracer every object that each could mean.
class Resolver {
public:
    Resolver(Tracer& tracer, const References& references, const Place& place, Parameters parameters = {});

    void resolve();

    /// The relations and functions of the database's own that the text names.
    [[nodiscard]] const std::vector<std::string>& objects() const { return m_objects; }
    [[nodiscard]] bool usedBoundValues() const { return m_usedBoundValues; }

private:
    /// A relation, under the name that it goes by in the text.
    struct Range {
        std::string_view alias;
        const catalog::Relation* relation;
    };

    const catalog::SearchPath& pathFor(catalog::Name name);
    [[nodiscard]] bool isOrderCertain(catalog::Name name) const;
    void noteUnknown();
    bool adoptMade(catalog::Name name);

    void resolveRelation(const RelationReference& reference);
    std::vector<const catalog::Relation*> candidatesFor(const RelationReference& reference);
    void useMade(const Made& made, catalog::Command command);
    void putColumnsInPlay();
    void resolveType(sql::Node typeName);
    bool convertTo(catalog::Name name, bool isArray);

    void resolveCall(const CallReference& reference);
    [[nodiscard]] bool isColumn(const CallReference& reference) const;
    [[nodiscard]] bool isOnRow(const CallReference& reference) const;
    std::vector<const catalog::Function*> candidatesFor(const CallReference& reference);
    void callCandidate(const catalog::Function& function, const CallReference& reference,
                       std::span<const Argument> arguments);
    bool resolveAsCastOrField(const CallReference& reference);
    void noteUnknownFunction(catalog::Name name);
    void dropOutranked(std::vector<const catalog::Function*>& candidates, catalog::Name name,
                       std::span<const Argument> arguments) const;
    void resolveOperator(const OperatorReference& reference);
    [[nodiscard]] Argument argumentOf(sql::Node value) const;
    [[nodiscard]] catalog::Oid typeOfColumn(sql::Node column) const;

    void resolveSecrets(const RelationReference& reference, const catalog::Relation& relation);
    void resolveSecrets(const CallReference& reference, const catalog::Function& builtIn);
    bool readsStatisticsOfOrdinaryTable(const catalog::Relation& relation);
    bool describesOrdinaryTriggers(const CallReference& reference);

    /// A review takes on a session's custom settings, so reading one tells nothing about the session.
    bool readsCustomSetting(const catalog::Function& function, const CallReference& reference);
    void resolveSetConfig(const CallReference& reference);
    std::optional<std::string> constantOf(sql::Node value);
    [[nodiscard]] std::optional<std::string> settingSelectedBy(const CallReference& reference) const;

    Tracer& m_tracer;
    const catalog::Snapshot& m_snapshot;
    const References& m_references;
    Place m_place;
    Parameters m_parameters;
    std::vector<Range> m_ranges;
    std::vector<std::string> m_objects;
    bool m_knowsAllRanges = true;
    bool m_usedBoundValues = false;
};

} // namespace countersign::classify
