#pragma once

#include "model/Request.h"
#include "ui/style/Theme.h"

#include <QString>

namespace countersign::ui {

enum class Emphasis { None, Bold, Italic, Shaded, Code };

struct Span {
    /// Already made visible.
    QString text;
    Tone ink = Tone::Neutral;
    Emphasis emphasis = Emphasis::None;
};

/// Lines of text under one label. Labels stand in a margin that no agent's text can reach, so SQL cannot pose as the
/// console's remarks on it.
struct Passage {
    enum class Face { Code, Prose };

    QString label;
    Face face = Face::Code;
    std::vector<Span> spans;
    /// Set off from the passage before it.
    bool startsSection = false;
    std::optional<Tone> wash;
    /// A word in the margin, after a label that is a number.
    std::optional<Span> badge;
    /// Its view keeps track of whether it has been on the screen.
    bool mustBeSeen = false;
};

using Passages = std::vector<Passage>;

/// A sentence that is already visible, with the names that stand in backticks drawn as code.
std::vector<Span> proseSpans(const QString& text, Tone ink = Tone::Neutral);

QString textOf(const Passage& passage);

Passage sqlPassage(const QString& label, std::string_view sql, bool startsSection);

/// Each statement with its class and bound values. One that stands alone, or is destructive or opaque, also has its
/// objects and why it was held.
Passages statementPassages(const std::vector<model::Statement>& statements);
/// The start of each statement, with its objects and why it has its class.
Passages reasonPassages(const std::vector<model::Statement>& statements);
Passages transactionPassages(const model::OpenTransaction& transaction);
Passages diffPassages(std::string_view unifiedDiff);

} // namespace countersign::ui
