#pragma once

#include "ui/link/Document.h"
#include "ui/text/Passage.h"

namespace countersign::ui {

/// The parts of a review that grow with its request. They need no widget, so any thread can make them.
struct Review {
    explicit Review(const Document& document);

    Passages sql;
    /// The objects and reasons of each statement, where there are several.
    Passages reasons;
    Passages diff;
};

} // namespace countersign::ui
