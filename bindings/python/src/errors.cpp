#include "errors.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace sinew::python {
namespace {

nb::object python_class(const char* name) {
    return nb::module_::import_("sinew._errors").attr(name);
}

/// A message may quote a damaged file, or a path that is not UTF-8.
nb::object lenient_text(const std::string& text) {
    return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "backslashreplace");
}

void raise(const Error& error) {
    const nb::object raised = python_class("Error")(lenient_text(printable(error.what())));
    raised.attr("code") = error.code();
    raised.attr("cause") = lenient_text(error.cause());
    raised.attr("remedy") = lenient_text(error.remedy());
    raised.attr("file") = error.file().empty() ? nb::none() : nb::cast(error.file());
    raised.attr("line") = error.place().line;
    raised.attr("byte") = error.place().byte;
    raised.attr("item") = lenient_text(error.place().item);
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
}

/// Python runs its signal handlers only when its main thread asks, and holds the lock.
class SignalCheck {
public:
    SignalCheck() {
        const nb::module_ threading = nb::module_::import_("threading");
        if (threading.attr("current_thread")().is(threading.attr("main_thread")()))
            main_thread_ = std::this_thread::get_id();
    }

    /// For any thread, without the lock.
    bool has_raised() {
        if (has_raised_ || std::this_thread::get_id() != main_thread_ || Clock::now() < next_)
            return has_raised_;
        const nb::gil_scoped_acquire lock;
        if (PyErr_CheckSignals() != 0) {
            raised_ = std::make_exception_ptr(nb::python_error());
            has_raised_ = true;
        }
        next_ = Clock::now() + std::chrono::milliseconds(50);
        return has_raised_;
    }

    [[nodiscard]] std::exception_ptr raised() const { return raised_; }

private:
    using Clock = std::chrono::steady_clock;

    std::thread::id main_thread_;
    Clock::time_point next_;
    std::atomic<bool> has_raised_ = false;
    std::exception_ptr raised_;
};

void warn_of(const Report::Entry& entry) {
    const std::string text = (entry.file.empty() ? "" : entry.file + ": ") + entry.message +
                             (entry.count > 1 ? " (" + std::to_string(entry.count) + ")" : "");
    nb::module_::import_("warnings")
        .attr("warn")(lenient_text(printable(text)), python_class("ReportWarning"));
}

}  // namespace

void translate_errors() {
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            raise(error);
        }
    });
}

void require(bool holds, const std::string& cause, const std::string& remedy) {
    if (!holds) throw Error(ErrorCode::usage, cause, remedy);
}

void run_unlocked(Report& report, const std::function<void()>& work) {
    const std::vector<Report::Entry> earlier = report.entries();
    SignalCheck signals;
    std::exception_ptr thrown;
    report.cancel_when([&] { return signals.has_raised(); });
    try {
        const nb::gil_scoped_release unlocked;
        work();
    } catch (const std::exception&) {
        thrown = std::current_exception();
    }
    report.cancel_when({});
    if (signals.raised()) thrown = signals.raised();
    if (thrown) std::rethrow_exception(thrown);
    for (std::size_t at = 0; at < report.entries().size(); ++at) {
        const Report::Entry& entry = report.entries()[at];
        if (entry.severity == Severity::warning &&
            (at >= earlier.size() || entry.count > earlier[at].count))
            warn_of(entry);
    }
}

std::string trimmed(std::string text) {
    text.erase(text.find_last_not_of('\n') + 1);
    return text;
}

}  // namespace sinew::python
