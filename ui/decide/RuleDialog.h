#pragma once

#include "ui/decide/ActDialog.h"

#include <map>

class QPlainTextEdit;

namespace countersign::ui {

/// Lets the operator edit offered rules, and adds them to the target's rules file under a signature.
class RuleDialog final : public ActDialog {
public:
    /// `saving` says where the rules go, and gets its text from the editor. There must be an offer.
    RuleDialog(model::SaveRules saving, const std::vector<model::RuleOffer>& offers, KeyHolder& keys, GateLink& link,
               QWidget* parent);

protected:
    bool isComplete() const override;
    model::Deed deed() const override;

private:
    QWidget* makeSourceChoice();
    void showSource(model::RuleSource source);

    model::SaveRules m_saving;
    /// With the operator's edits, which outlast a look at the other source.
    std::map<model::RuleSource, QString> m_texts;
    model::RuleSource m_source;
    Label* m_provenance;
    QPlainTextEdit* m_editor;
};

} // namespace countersign::ui
