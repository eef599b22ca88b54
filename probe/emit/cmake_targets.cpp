#include "emit/cmake_targets.h"

#include "base/files.h"
#include "emit/link_line.h"

namespace cudaredist {
namespace {

using Kind = Component::Kind;

class TargetWriter {
 public:
  TargetWriter(CMakeScript& script, const View& view, const TargetStyle& style)
      : script_(script),
        view_(view),
        style_(style),
        context_(view.inventory().context()),
        includes_(context_.without_system_folders(view.include_dirs())) {}

  void write_all() {
    // Before project(), CMake does not yet know that it can.
    if (context_.variables.get("CMAKE_SYSTEM").empty())
      script_.set_global("TARGET_SUPPORTS_SHARED_LIBS", "TRUE");
    if (style_.some_exist)
      script_.line(
          fmt::format("_cudaredist_include(promote.cmake)\n_cudaredist_promote({})", style_.space));
    // CMake takes longer to read a path again than to look up a variable.
    script_.set("_cudaredist_includes", includes_);
    for (const Item* item : view_.inventory().items()) {
      if (item->component->is(Component::Internal) ||
          (style_.stock_only && !is_stock_target(*item->component)))
        continue;
      write_target(name_of(*item), [&] { write_item(*item); });
    }
    // A library may be linked in only one way, so forcing it needs a second target for the same
    // file.
    for (const Item* item : forced_) {
      write_target(
          twin_of(*item), [&] { write(twin_of(*item), "SHARED", shared_properties(*item)); },
          false);
    }
    if (!forced_.empty()) {
      script_.set_cached("CMAKE_LINK_LIBRARY_USING_cudaredist_needed",
                         "LINKER:--push-state,--no-as-needed;<LINK_ITEM>;LINKER:--pop-state");
      script_.set_cached("CMAKE_LINK_LIBRARY_USING_cudaredist_needed_SUPPORTED", "TRUE");
    }
    if (style_.stock_only) {
      const std::string name = style_.space + "::cudart_static_deps";
      write_target(name, [&] {
        write(
            name, "INTERFACE",
            context_.target.windows() ? "" : property("INTERFACE_LINK_LIBRARIES", "pthread;dl;rt"));
      });
    }
    script_.unset("_cudaredist_includes");
  }

 private:
  static std::string property(const char* name, const std::string& value) {
    return value.empty() ? "" : fmt::format(" {} {}", name, cmake_word(value));
  }
  std::string name_of(const Item& item) const {
    return fmt::format("{}::{}", style_.space, item.component->name);
  }
  std::string twin_of(const Item& item) const {
    return fmt::format("{}::_needed_{}", style_.space, item.component->name);
  }

  void write_target(const std::string& name, const std::function<void()>& body,
                    bool with_alias = true) {
    if (style_.some_exist) script_.line(fmt::format("if(NOT TARGET {})", name));
    body();
    if (with_alias && !style_.alias_space.empty()) {
      script_.line(fmt::format("add_{}({}::{} ALIAS {})",
                               ends_with(name, "bin2c") ? "executable" : "library",
                               style_.alias_space, text_after(name, "::"), name));
    }
    if (style_.some_exist) script_.line("endif()");
  }

  void write(const std::string& name, std::string_view type, const std::string& properties) {
    script_.line(type.empty() ? fmt::format("add_executable({} IMPORTED)", name)
                              : fmt::format("add_library({} {} IMPORTED)", name, type));
    if (!properties.empty())
      script_.line(fmt::format("set_target_properties({} PROPERTIES{})", name, properties));
  }

  static std::string shared_properties(const Item& item) {
    if (!item.dll.empty())
      return property("IMPORTED_LOCATION", item.dll) + property("IMPORTED_IMPLIB", item.file);
    return property("IMPORTED_LOCATION", item.file) +
           property("IMPORTED_SONAME", item.binary.soname);
  }

  std::string usage_properties(const Item& item) {
    const std::string own = view_.own_include_dir(item);
    std::string properties = " INTERFACE_INCLUDE_DIRECTORIES \"${_cudaredist_includes}\"";
    if (!own.empty() && !has(includes_, own)) {
      Strings includes = includes_;
      includes.push_back(own);
      properties = property("INTERFACE_INCLUDE_DIRECTORIES", join(includes, ";"));
    }

    const LinkNeeds needs = link_needs(view_.inventory(), item);
    Strings libraries;
    for (const Item* needed : needs.libraries) {
      if (needed->component->name != "cudart_static") {
        libraries.push_back(name_of(*needed));
      } else if (!style_.stock_only) {
        // Static libraries need some runtime. This one comes after any that the project names.
        libraries.push_back(fmt::format(
            "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>>:{}>", name_of(*needed)));
      }
    }
    for (const Item* forced : needs.forced) {
      add_unique(forced_, forced);
      libraries.push_back(fmt::format("$<LINK_LIBRARY:cudaredist_needed,{}>", twin_of(*forced)));
    }
    if (needs.cxx_runtime)
      libraries.emplace_back("$<$<LINK_LANGUAGE:C,Fortran>:stdc++$<SEMICOLON>m>");
    append(libraries, needs.system_libraries);

    properties += property("INTERFACE_LINK_LIBRARIES", join(libraries, ";"));
    if (needs.inherited_rpath)
      properties += property("INTERFACE_LINK_OPTIONS", inherited_rpath_option);
    if (item.component->name == "toolkit")
      properties += property("INTERFACE_LINK_DIRECTORIES", join(view_.link_dirs(), ";"));
    return properties;
  }

  /// The stub is made at build time, and only if something links it.
  void write_stub_rule(const Item& item) {
    const std::string stub = cmake_word(view_.file_of(item));
    script_.line("if(NOT TARGET cudaredist_driver_stub)");
    script_.line(fmt::format(
        "add_custom_command(OUTPUT {} COMMAND {} action=stub {} {} CUDARedist_PLATFORM={} COMMENT "
        "\"Making a stub of the CUDA driver\" VERBATIM)",
        stub, cmake_word(own_executable()), cmake_word("include_dir=" + item.include_dir),
        cmake_word("output=" + view_.file_of(item)), context_.target.platform().name));
    script_.line(
        fmt::format("add_custom_target(cudaredist_driver_stub DEPENDS {})\nendif()", stub));
    script_.line(fmt::format("add_dependencies({} cudaredist_driver_stub)", name_of(item)));
  }

  void write_item(const Item& item) {
    const std::string name = name_of(item);
    const std::string location = property("IMPORTED_LOCATION", view_.file_of(item));
    switch (item.component->kind) {
      case Kind::Tool: return write(name, "", location);
      case Kind::CompilerFile: return write(name, "UNKNOWN", location);
      case Kind::Headers: return write(name, "INTERFACE", usage_properties(item));
      case Kind::Shared:
        if (context_.target.windows() && item.dll.empty())
          return write(name, "UNKNOWN", location + usage_properties(item));
        return write(name, "SHARED", shared_properties(item) + usage_properties(item));
      case Kind::Static:
      case Kind::Driver: break;
    }
    // Calling a stub STATIC is what keeps its folder out of every RPATH.
    write(name, "STATIC", location + usage_properties(item));
    if (item.needs_generated_stub() && !style_.stock_only) write_stub_rule(item);
  }

  CMakeScript& script_;
  const View& view_;
  const TargetStyle& style_;
  const Context& context_;
  const Strings includes_;
  std::vector<const Item*> forced_;
};

}  // namespace

bool is_stock_target(const Component& component) {
  if (component.kind == Kind::Tool) return component.name == "bin2c";
  return !component.is(Component::Extra) && !component.is(Component::Internal) &&
         !component.package().is_product();
}

void emit_targets(CMakeScript& script, const View& view, const TargetStyle& style) {
  TargetWriter(script, view, style).write_all();
}

}  // namespace cudaredist
