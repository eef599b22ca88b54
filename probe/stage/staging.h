#pragma once

// Makes what a View describes.

#include "stage/view.h"

namespace cudaredist {

/// Makes the view, the stubs and the links for finders in the user's cache, where every build
/// directory finds the same paths. If that cannot be written, they go into `fallback`.
View stage_view(Inventory& inventory, const std::string& fallback);
/// Makes them in the view's own home.
void stage(const View& view);

/// The include folders that Clang must be given, as it looks in /usr/local/include before it looks
/// in its toolkit.
Strings clang_include_dirs(const View& view);
/// The same as options.
Strings clang_include_flags(const View& view);
/// Whether the item's include folder has other software's headers too.
bool is_shared_with_others(const Context& context, const Item& item);

/// The file in a cache entry that marks it as whole. Its time says when the entry was last used.
inline constexpr const char* cache_entry_record = "entry.txt";
/// Marks as used the archives, of whichever cache, that `roots` lie in.
void note_archives_used(const Strings& roots);

}  // namespace cudaredist
