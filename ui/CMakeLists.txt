add_library(countersign_ui_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(countersign_ui_precompiled PRIVATE Qt6::DBus Qt6::Widgets Qt6::Network)
target_precompile_headers(countersign_ui_precompiled PRIVATE
    <QApplication> <QBoxLayout> <QDialog> <QLabel> <QLineEdit> <QListView> <QPainter> <QPushButton> <QStackedWidget>
    <QStandardItemModel> <QStyledItemDelegate> <QTextEdit> <QTimer> <QTreeView>
    <algorithm> <chrono> <filesystem> <functional> <map> <memory> <set> <span> <variant>)
set(COUNTERSIGN_PRECOMPILED countersign_ui_precompiled)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp" "*.h")
add_library(countersign_ui STATIC ${sources})
add_library(countersign::ui ALIAS countersign_ui)
# Included as "ui/queue/…", since the core has a `queue` and a `review` of its own.
target_include_directories(countersign_ui PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(countersign_ui
    PUBLIC countersign::control countersign::keychain countersign::report Qt6::DBus Qt6::Widgets
    PRIVATE Qt6::Network)
set_target_properties(countersign_ui PROPERTIES AUTOMOC ON)
countersign_compile_by_folder(countersign_ui)
