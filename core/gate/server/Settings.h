#pragma once

#include "config/Config.h"
#include "ledger/Event.h"
#include "signing/GateKey.h"

namespace countersign::server {

/// The configuration as the ledger records it, with a keyed digest in the place of each credential. It leaves out what
/// is not set, and what ledger::ConfiguredTarget holds.
std::vector<ledger::Setting> settingsOf(const config::Config& config, const signing::GateKey& key);

} // namespace countersign::server
