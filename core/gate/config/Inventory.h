#pragma once

#include "config/Config.h"
#include "model/Installation.h"

namespace countersign::config {

/// The files and targets of `config`, which was loaded from `file`. It reads that again, since a Config keeps what the
/// files of secrets hold and not their names.
model::Installation inventoryOf(const std::filesystem::path& file, const Config& config);

} // namespace countersign::config
