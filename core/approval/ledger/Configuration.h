#pragma once

#include "ledger/Event.h"

namespace countersign::ledger {

/// In the order of their names. If the earlier entry has no settings, only approvers and targets are compared.
std::vector<SettingChange> changesBetween(const ConfigurationLoaded& earlier, const ConfigurationLoaded& later);

/// Such as `targets.app.database: shop → archive`.
std::string inWords(const SettingChange& change);

} // namespace countersign::ledger
