#pragma once

#include "ui/decide/ActDialog.h"

#include <map>
#include <set>

class QPlainTextEdit;

namespace countersign::ui {

/// Lets the operator edit offered rules, and adds them to the target's rules file under a signature.
class RuleDialog final : public ActDialog {
public:
    /// `access` must have an offer. `request` is the one to review again, or empty.
    RuleDialog(std::string target, model::RequestId request, const model::Access& access, KeyHolder& keys,
               GateLink& link, QWidget* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool isComplete() const override;
    model::Deed deed() const override;

private:
    QWidget* makeSourceChoice();
    void showSource(model::RuleSource source);
    void noteScrolling();

    model::SaveRules m_saving;
    /// With the operator's edits, which outlast a look at the other source.
    std::map<model::RuleSource, QString> m_texts;
    model::RuleSource m_source;
    /// The sources whose text has been on the screen to its end.
    std::set<model::RuleSource> m_read;
    Label* m_provenance;
    Label* m_unread;
    QPlainTextEdit* m_editor;
};

} // namespace countersign::ui
