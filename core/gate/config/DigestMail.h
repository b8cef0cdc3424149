#pragma once

#include "config/Section.h"

namespace countersign::config {

/// Reads the table `[digest]`.
DigestMail readDigestMail(const Section& section);

} // namespace countersign::config
