#pragma once

#include "config/Section.h"

namespace countersign::config {

/// Reads the table `[webhook]`.
Webhook readWebhook(const Section& section);

} // namespace countersign::config
