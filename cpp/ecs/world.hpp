#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ecs/component.hpp"
#include "ecs/entities.hpp"
#include "ecs/occupancy.hpp"
#include "ecs/query.hpp"
#include "ecs/rewind_listener.hpp"

namespace parvi::ecs {

// A number of things, or nothing when memory ran out. The world is then as it was.
using Count = std::optional<std::uint32_t>;

// One world: its entities, components and queries.
//
// Changes come in two steps. A `reserve` may fail and changes nothing that can be seen; the change itself
// cannot fail. Callers pass living ids and reserve first, which only assertions check.
//
// Lists of ids go in and come out through the scratch, so a result is valid until the next call.
class World {
 public:
  // The component that hides an entity from queries. The world's own entity has it.
  // @shared EXCLUDED_COMPONENT
  static constexpr std::uint32_t kExcluded = 0;
  // Words in the scratch for each term of create_query, and for each entry of list_watched.
  // @shared
  static constexpr std::uint32_t kTermWords = 5;
  // @shared
  static constexpr std::uint32_t kWatchedWords = 4;

  // The least bookkeeping that an id takes, its word of the scratch included, and that a pair takes.
  // @shared
  static constexpr std::uint32_t kEntityBytes = 12;
  // @shared
  static constexpr std::uint32_t kPairBytes = 28;

  // Returns null when memory runs out.
  [[nodiscard]] static Owned<World> create();

  // Destroys every entity and query without telling anybody, and restarts ids. Components and columns stay.
  void reset();

  // The scratch, with at least `words` words. It always has one for each id. Null when memory runs out.
  [[nodiscard]] std::uint32_t* scratch(std::size_t words = 0) {
    return words <= scratch_.size() || scratch_.resize(words) ? scratch_.data() : nullptr;
  }
  [[nodiscard]] std::uint32_t scratch_size() const { return scratch_.size(); }

  // Names the first broken invariant, or returns null.
  [[nodiscard]] const char* validate() const;

  // Entities.

  [[nodiscard]] const Entities& entities() const { return entities_; }
  // Makes room for `count` spawns and returns the highest id among them.
  [[nodiscard]] std::optional<Id> reserve_entities(std::uint32_t count) {
    const std::uint64_t highest = entities_.highest_of_next(count);
    if (highest >= capacity_ && !grow(highest + 1)) return std::nullopt;
    return static_cast<Id>(highest);
  }
  // The usual spawn, in one call: with the `count` listed components, none of them a relation, and their
  // default rows. Returns kNoId, with nothing changed, if that would need a reserve or report_before_reuse.
  Id spawn_with(std::uint32_t count) {
    const Id id = entities_.next();
    const std::span<const std::uint32_t> indices = listed(count);
    const Owned<Component>* components = components_.data();
    if (id >= capacity_) return kNoId;
    std::uint32_t buckets = 0;
    for (const std::uint32_t index : indices) {
      if (id >= components[index]->limit) return kNoId;
      buckets |= bucket_bit(index);
    }
    const bool is_recorded = needs_records(buckets);
    if (is_recorded && removal_buckets_ != 0 && awaits_report(id)) return kNoId;
    entities_.create(buckets);
    for (const std::uint32_t index : indices) {
      Component& added = *components[index];
      added.members.set(id);
      ++added.version;
      added.columns.reset_row(id);
    }
    if (is_recorded) record_spawn_with(id, indices);
    return id;
  }
  Id spawn() {
    const Id id = entities_.create();
    if (records_spawns()) record_spawn(IdWord::of(id));
    return id;
  }
  // Lists the new ids.
  void spawn_many(std::uint32_t count);
  // Lists the ids that the next `count` spawns will use, which must be reserved.
  void list_next_ids(std::uint32_t count);
  // Lists every living id.
  std::uint32_t list_entities();
  // The position of the first listed id that is not alive, or `count`.
  [[nodiscard]] std::uint32_t find_dead(std::uint32_t count) const;
  [[nodiscard]] Id highest_listed(std::uint32_t count) const;
  // Signed, so that it is negative if any id has kIdFlag.
  [[nodiscard]] std::int32_t lowest_listed(std::uint32_t count) const;
  void flush_removed() { entities_.flush(); }
  // For putting a saved world back: see Entities::rewrite.
  void rewrite_ids(std::span<const std::uint32_t> generations, std::span<const Id> free,
                   std::span<const Id> held);
  void revive(Id id);
  void listen_for_rewinds(RewindListener& listener) { rewind_listeners_.add(listener); }
  // Moves whenever any entity, member or pair comes or goes.
  [[nodiscard]] std::uint64_t version() const;

  // Destruction, which cannot fail.

  // Destroys the listed entities and their cascades, and lists them. An entity that listeners must hear of
  // first is left whole and listed with kIdFlag; the caller takes it through the three steps below. The
  // world's own entity loses its components and lives on.
  std::uint32_t destroy(std::uint32_t count, Reuse reuse);
  // The usual destroy, with no work list: of an entity that is not entangled. Returns
  // false for any other, which is left as it is.
  bool destroy_fast(Id id, Reuse reuse) {
    const std::uint32_t buckets = entities_.buckets(id);
    if (is_entangled(IdWord::of(id), buckets) || leaving_.test(id)) return false;
    if (needs_records(buckets)) {
      remove_all_with_records(id);
    } else {
      for_each_bit(buckets, 0, [id, components = components_.data()](std::uint32_t index) {
        Component& component = *components[index];
        if (!component.members.test(id)) return;
        component.members.clear(id);
        ++component.version;
      });
    }
    entities_.release(id, reuse);
    return true;
  }
  void begin_destroy(Id id) { leaving_.set(id); }
  // Lists what listeners must hear of, kWatchedWords each: component, source, target (kNoId unless it is a
  // pair), and the entity that this pair takes along (or kNoId). The caller removes these itself.
  // It leaves out the first `skipped` entries. If the scratch comes back full, there may be more.
  std::uint32_t list_watched(Id id, std::uint32_t skipped);
  std::uint32_t finish_destroy(Id id, Reuse reuse);
  [[nodiscard]] bool is_leaving(Id id) const { return leaving_.test(id); }
  // Whether listeners must hear of every entity before it is destroyed.
  void set_has_destroy_listeners(bool has_listeners) { has_destroy_listeners_ = has_listeners; }

  // Components.

  // `default_rows` has a row for each column: its length in one byte, then its bytes.
  [[nodiscard]] Count create_component(const ComponentOptions& options,
                                       std::span<const std::byte> default_rows);
  [[nodiscard]] Component& component(std::uint32_t index) { return *components_[index]; }
  [[nodiscard]] std::uint32_t component_count() const { return components_.size(); }
  void set_has_listeners(Component& component, bool has_listeners);
  // Lets `id` be added. Members and columns may move, and members also when this fails.
  [[nodiscard]] bool reserve(Component& component, Id id);

  bool add(Component& component, Id id) {
    assert(entities_.alive().test(id) && id < component.limit);
    if (component.members.test(id)) return false;
    component.members.set(id);
    entities_.note_component(id, component.index);
    ++component.version;
    if (may_record()) record_add(component, id);
    return true;
  }

  // Not for relations: see remove_pair. The world's own entity keeps kExcluded.
  bool remove(Component& component, Id id) {
    if (!component.members.test(id) || is_permanent(component, id)) return false;
    component.members.clear(id);
    ++component.version;
    if (may_record()) record_if_followed(component, IdWord::of(id), Event::kRemoved);
    return true;
  }

  void mark_changed(Component& component, IdWord ids) {
    const IdWord members = component.members.among(ids);
    if (members.bits != 0) record(component, members, Event::kChanged);
  }
  void mark_changed(Component& component, Id id) { mark_changed(component, IdWord::of(id)); }

  // These take listed ids. add_many leaves listed only those that lacked the component.
  std::uint32_t add_many(Component& component, std::uint32_t count);
  void remove_many(Component& component, std::uint32_t count);
  void mark_many_changed(Component& component, std::uint32_t count);

  // Relations. Reserve the source in the component, and the pair in its Pairs.

  // Returns kNoPair if the pair exists. In an exclusive relation it replaces the source's other pair.
  PairSlot add_pair(Component& relation, Id source, Id target);
  void remove_pair(Component& relation, PairSlot slot);
  // Leaves listed only the sources that lacked the pair.
  std::uint32_t add_pair_to_many(Component& relation, std::uint32_t count, Id target);
  // With kNoId as the target, removes every pair of each listed source.
  void remove_pair_from_many(Component& relation, std::uint32_t count, Id target);
  std::uint32_t list_targets(const Component& relation, Id source);
  // In the order that their pairs were added.
  std::uint32_t list_sources(const Component& relation, Id target);
  // As a query gives them: in ascending order, and without those that are hidden.
  std::uint32_t list_visible_sources(const Component& relation, Id target);
  // The first of those, or kNoId.
  [[nodiscard]] Id first_visible_source(Component& relation, Id target);
  // The ids that have gained or lost a pair to the target since its `version`, with kIdFlag on those that are
  // visible sources now. Nothing if they are so many that listing the sources again is cheaper.
  [[nodiscard]] Count list_source_changes(const Component& relation, Id target, std::uint32_t version);

  // Tracking.

  // Records `event` on every component from now on, and returns the tick that a new tracker starts from.
  [[nodiscard]] std::optional<Tick> start_tracking(Event event);
  // Before `count` spawns: lists a query and an id for each destroyed entity that is about to lose its id
  // and that the query has yet to report. The query will not report it, so the caller must.
  [[nodiscard]] Count report_before_reuse(std::uint32_t count);

  // Queries.

  // Takes `count` terms, kTermWords each: op, end, component, and two words that hold a pair's target or the
  // low and high half of a tracker's first tick. Returns the query's index.
  [[nodiscard]] Count create_query(std::uint32_t count);
  void destroy_query(std::uint32_t index);
  [[nodiscard]] Query& query(std::uint32_t index) { return *queries_[index]; }
  [[nodiscard]] Count run(Query& query, std::uint32_t wanted);
  [[nodiscard]] bool observe(Query& query);
  void unobserve(Query& query);
  // Has list_transitions tell of each add, change and removal of a component of one id, living or not.
  [[nodiscard]] bool subscribe(Component& component, Id id);
  void unsubscribe(Component& component, Id id);
  // Lists two words for each entity that has entered or left an observed query: see Query. Then, for each
  // subscription with any event, a component's index with kIdFlag and the id. If the scratch comes back full,
  // there may be more. A tracking query that lacks memory waits for a later call.
  std::uint32_t list_transitions();
  // Zero while list_transitions would list nothing. The wrapper reads it in place.
  [[nodiscard]] const std::uint32_t& has_transitions() const { return has_transitions_; }

 private:
  [[nodiscard]] bool grow(std::uint64_t needed);
  [[nodiscard]] std::span<Id> listed(std::uint32_t count) { return {scratch_.data(), count}; }
  [[nodiscard]] static bool is_permanent(const Component& component, Id id) {
    return id == kWorldEntity && component.index == kExcluded;
  }
  [[nodiscard]] bool tracks(Event event) const { return (tracked_events_ & event_bit(event)) != 0; }
  [[nodiscard]] static std::uint32_t event_bit(Event event) {
    return 1U << static_cast<std::uint32_t>(event);
  }

  // Whether listeners or observers must hear of it, step by step, when a destroy takes the component away.
  [[nodiscard]] static bool is_watched(const Component& component) {
    // Every query mentions kExcluded, but an entity that is leaving cannot enter one by losing it.
    return component.has_listeners || (!component.observers.empty() && component.index != kExcluded);
  }
  [[nodiscard]] static bool can_entangle(const Component& component) {
    return is_watched(component) || component.options.is_relation || component.index == kExcluded;
  }
  void update_watched_buckets(const Component& component);
  // Whether a destroy takes more than clearing bits: an entity is at either end of a pair, is watched or is
  // excluded, as the world's own is. `buckets` are those of all the ids.
  [[nodiscard]] bool is_entangled(IdWord ids, std::uint32_t buckets) {
    return has_destroy_listeners_ ||
           ((buckets & watched_buckets_) != 0 && has_entangling_component(ids, buckets));
  }
  [[nodiscard]] bool has_entangling_component(IdWord ids, std::uint32_t buckets);

  void note_component(const Component& component, Id id) {
    entities_.note_component(id, component.index);
    occupancy_.note(component.index, id);
  }
  // Not for relations, nor for the world's own entity.
  void remove_word(Component& component, IdWord ids) {
    const IdWord members = component.members.among(ids);
    if (members.bits == 0) return;
    component.members.clear_word(members.index, members.bits);
    publish(component, members, Event::kRemoved);
  }

  // Follows each change of a component's members.
  void publish(Component& component, IdWord ids, Event event) {
    ++component.version;
    record_if_followed(component, ids, event);
  }
  [[nodiscard]] bool may_record() const { return (recorded_buckets_ | tracked_events_) != 0; }
  void record_if_followed(Component& component, IdWord ids, Event event) {
    if (tracked_events_ != 0 || component.is_followed()) record(component, ids, event);
  }
  void record_add(Component& component, Id id) {
    occupancy_.note(component.index, id);
    record_if_followed(component, IdWord::of(id), Event::kAdded);
  }
  void record(Component& component, IdWord ids, Event event);
  void record_history(Component& component, IdWord ids, Event event) const;
  void record_pair(Component& relation, Id source, Id target, bool is_only_pair);
  [[nodiscard]] bool records_spawns() const {
    return tracks(Event::kRemoved) || !existence_observers_.empty();
  }
  // False if a spawn or a destroy with these buckets only sets bits, in a loop with no call that would spill
  // its registers.
  [[nodiscard]] bool needs_records(std::uint32_t buckets) const {
    return ((buckets & recorded_buckets_) | tracked_events_ | existence_observers_.size()) != 0;
  }
  void record_spawn_with(Id id, std::span<const std::uint32_t> indices);
  void remove_all_with_records(Id id);
  void record_spawn(IdWord ids);
  // Comes just before the id is released.
  void record_death(Id id);
  [[nodiscard]] bool awaits_report(Id id);
  void cancel_removals(IdWord ids, std::uint32_t buckets);
  void touch_existence_observers(IdWord ids);
  void touch_subscriptions(Component& component, IdWord ids);
  void enqueue(Query& query);
  std::uint32_t* write_unsent(std::uint32_t* out, const std::uint32_t* limit);

  // Visits those components in the given buckets that have, or may have, anything in the group of `id`.
  template <typename Visit>
  void for_each_component(Id id, std::uint32_t buckets, const Visit& visit) {
    for_each_bit(buckets, 0, [&](std::uint32_t bucket) {
      visit(*components_[bucket]);
      occupancy_.for_each_later(bucket, id, [&](std::uint32_t index) {
        if (keeps_place_in_group(*components_[index], id)) visit(*components_[index]);
      });
    });
  }
  bool keeps_place_in_group(const Component& component, Id id);

  void queue_destroy(Id id, std::uint32_t& queued);
  std::uint32_t destroy_queued(std::uint32_t first, std::uint32_t queued, Reuse reuse);
  [[nodiscard]] bool has_listeners_for(Id id);
  void remove_all_and_release(Id id, std::uint32_t& queued, Reuse reuse);
  [[nodiscard]] const char* validate(const Component& component) const;

  Entities entities_;
  // Ids below this have room in everything that is sized by the world.
  std::uint32_t capacity_ = 0;
  Vector<std::uint32_t> scratch_;
  Vector<Owned<Component>> components_;
  Occupancy occupancy_;

  // Entities on their way out, which nothing may destroy a second time.
  Bitset leaving_;
  bool has_destroy_listeners_ = false;
  // The buckets with a component that can entangle an entity.
  std::uint32_t watched_buckets_ = 0;
  // The buckets that have several components, or one that has been followed since the last reset.
  std::uint32_t recorded_buckets_ = 0;

  std::uint32_t tracked_events_ = 0;
  Tick clock_ = 0;
  // A destroyed entity's removals stand until its id is reused. These are the buckets to look in then.
  Vector<std::uint32_t> buckets_at_death_;
  // The buckets of the components that a kRemoved has named since the last reset.
  std::uint32_t removal_buckets_ = 0;

  // A destroyed query leaves a null, whose index is reused.
  Vector<Owned<Query>> queries_;
  Vector<std::uint32_t> free_queries_;
  Vector<Query*> removal_queries_;
  Vector<Query*> observed_;
  // The observed queries that are not anchored.
  Vector<Query*> existence_observers_;
  // Has room for every observed query.
  Vector<Query*> touched_queries_;
  // The components with unsent events. Has room for every one that has had a subscription.
  Vector<Component*> touched_components_;
  std::uint32_t has_transitions_ = 0;

  RewindListeners rewind_listeners_;
};

}  // namespace parvi::ecs
