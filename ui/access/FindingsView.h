#pragma once

#include "ui/text/PassageView.h"

#include <map>

class QAbstractButton;

namespace countersign::ui {

/// Findings below a preamble, each with its witness and a button that copies it.
class FindingsView : public PassageView {
public:
    explicit FindingsView(const std::vector<model::Finding>& findings, Passages preamble = {});

private:
    void addCopyButton(int passage);
    void placeButtons();

    /// By the index of the witness's passage.
    std::map<int, QAbstractButton*> m_copyButtons;
};

} // namespace countersign::ui
