#pragma once

#include "access/verdict/Case.h"

/// The parts of raiseDoubts.
namespace countersign::access {

/// Whether a persona gains an operation, and so meets code that did not concern it before.
bool isOpenedWider(const Case& facts, const NodeKey& key);

/// Triggers and rewrite rules that act with an owner's rights write past the policies of other tables.
void doubtSideEffects(const Case& facts, Opinion& opinion, const Name& name, const RelationSurvey& relation);

/// A policy may have a part that no generated row put to the test, or an answer that outlives its session.
void doubtPolicies(const Case& facts, Opinion& opinion, const Name& name);

/// The relation may depend on something that the twin failed to restore.
void doubtTwin(const Case& facts, Opinion& opinion, const Name& name);

/// The relation may depend on what an extension would answer, for which the twin has a stand-in.
void doubtStandIn(const Case& facts, Opinion& opinion, const Name& name, const twin::Missing& extension);

/// A relation that the twin lacks cannot be probed, though the change may affect it.
void doubtAbsence(const Case& facts, Opinion& opinion, const twin::Missing& missing);

/// The persona may have no people on the twin, or other powers than on the target.
void doubtPersona(const Case& facts, Opinion& opinion, const Persona& persona);

} // namespace countersign::access
