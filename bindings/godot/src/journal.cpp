// AmbitJournal: the interest log and the recording, for a server that is written in Godot.

#include "classes.hpp"
#include "interest.hpp"

namespace ambit::godot {
namespace {

class Journal {
public:
    static constexpr const char* class_name = "AmbitJournal";

    void open(const std::string& dir, Options options) {
        if (dir.starts_with("user://") || dir.starts_with("res://")) {
            throw Failure("pass " + dir + " through ProjectSettings.globalize_path");
        }
        auto def = fill<ambit_journal_def>(ambit_default_journal_def);
        def.dir = dir.c_str();
        options.read("tick_rate", def.tick_rate);
        options.read("radii", def.radii);
        options.read("bounds", def.bounds);
        options.read("log", def.log);
        options.read("recording", def.recording);
        options.read("max_file_mb", def.max_file_mb);
        options.read("max_total_mb", def.max_total_mb);
        options.read("recording_max_total_mb", def.recording_max_total_mb);
        options.read("max_queue_mb", def.max_queue_mb);
        options.finish();
        journal_.reset(ask<ambit_journal*>(ambit_journal_create, &def), ambit_journal_destroy);
    }

    void join(ambit_id observer, const std::string& client_id, const std::string& name) {
        check(ambit_journal_join(journal(), observer, client_id.c_str(), text_or_null(name)));
    }

    void quit(ambit_id observer, const std::string& reason) {
        check(ambit_journal_quit(journal(), observer, reason.c_str()));
    }

    void describe(ambit_id entity, const std::string& kind) {
        check(ambit_journal_describe(journal(), entity, kind.c_str(), nullptr, 0));
    }

    void set_value(ambit_id entity, const std::string& name, const Variant& value) {
        const char* key = name.c_str();
        switch (value.type()) {
        case GDEXTENSION_VARIANT_TYPE_NIL:
            return check(ambit_journal_text(journal(), entity, key, nullptr));
        case GDEXTENSION_VARIANT_TYPE_BOOL:
            return check(ambit_journal_flag(journal(), entity, key, value.as<bool>()));
        case GDEXTENSION_VARIANT_TYPE_INT:
        case GDEXTENSION_VARIANT_TYPE_FLOAT:
            return check(ambit_journal_number(journal(), entity, key, value.as<double>()));
        default:
            const auto text = argument<std::string>(value, "value");
            return check(ambit_journal_text(journal(), entity, key, text.c_str()));
        }
    }

    void event(const std::string& name, Options details) {
        std::string text;
        ambit_id entity = 0;
        ambit_id observer = 0;
        details.read("text", text);
        const bool has_entity = details.read("entity", entity);
        const bool has_observer = details.read("observer", observer);
        details.finish();
        check(ambit_journal_event(journal(), name.c_str(), text_or_null(text),
                                  has_entity ? &entity : nullptr,
                                  has_observer ? &observer : nullptr));
    }

    void end_tick(std::uint64_t tick, const std::shared_ptr<Interest>& interest) {
        // The library may run the filter, which may open this journal anew.
        const std::shared_ptr<ambit_journal> kept = journal_;
        check(ambit_journal_end_tick(journal(), tick, 0, interest->index()));
    }

    void flush() { check(ambit_journal_flush(journal())); }
    void close() { check(ambit_journal_close(journal())); }

    Dictionary status() {
        const auto status = fill<ambit_journal_status>(ambit_journal_get_status, journal());
        return {{"folder", status.folder},
                {"gaps", status.gaps},
                {"skipped_ticks", status.skipped_ticks},
                {"write_errors", status.write_errors},
                {"last_error", status.last_error}};
    }

private:
    ambit_journal* journal() {
        if (!journal_) {
            throw Failure("the journal has not been opened", Error::unconfigured);
        }
        return journal_.get();
    }

    std::shared_ptr<ambit_journal> journal_;
};

}  // namespace

void register_journal() {
    Class<Journal>()
        .method<&Journal::open>("open", {"dir", "options"}, Optional{1})
        .method<&Journal::join>("join", {"observer", "client_id", "name"}, Optional{1})
        .method<&Journal::quit>("quit", {"observer", "reason"})
        .method<&Journal::describe>("describe", {"entity", "kind"})
        .method<&Journal::set_value>("set_value", {"entity", "name", "value"})
        .method<&Journal::event>("event", {"name", "details"}, Optional{1})
        .method<&Journal::end_tick>("end_tick", {"tick", "interest"})
        .method<&Journal::flush>("flush")
        .method<&Journal::close>("close")
        .method<&Journal::status>("get_status");
}

}  // namespace ambit::godot
