// The shapes of docs/protocol.md, version 1.

export const VERSION = 1;

/**
 * @typedef {{ code: string, message: string, hint: string | null, file: string | null,
 *   line: number, column: number, length: number, text: string | null }} Diagnostic
 * @typedef {{ name: string, text?: string, base64?: string }} SentFile
 * @typedef {{ title: string, host: boolean, address: string, problems: Diagnostic[],
 *   local?: boolean }} Welcome
 */

/**
 * @typedef {{ name: string, label: string, shared: boolean, sight: string, place: string,
 *   style: string, size: string, slots: string | null, link: string | null, sorted_by: string[],
 *   counting: string | null, apart: string | null }} PileHint
 * @typedef {{ name: string, label: string, place: string, style: string, symbol: string,
 *   colour: string | null, tags: string[], piles: string[], out_of: string | null,
 *   always: boolean, icon: string, names: Record<number, string>, about: string }} FieldHint
 * @typedef {{ name: string, label: string, style: string, icon: string, symbol: string,
 *   colour: string | null, about: string }} TagHint
 * @typedef {{ name: string, style: string, icon: string, symbol: string, colour: string | null }}
 *   FaceHint
 * @typedef {{ name: string, style: string, amount: string | null, text: string }} EventHint
 * @typedef {{ name: string, label: string, style: string }} AbilityHint
 * @typedef {{ name: string, style: string, pile: string | null, fewest: number, most: number |
 *   null,
 *   label: string, otherwise: string, simultaneous: boolean }} QuestionHint
 * @typedef {{ title: string, about: string, colour: string | null, glow: string | null,
 *   piles: PileHint[], fields: FieldHint[], tags: TagHint[], faces: FaceHint[], events:
 *   EventHint[],
 *   abilities: AbilityHint[], questions: QuestionHint[], reasons: Record<string, string> }} Layout
 */

/**
 * @typedef {{ name: string, tags: string[], fields: Record<string, number>, text: string,
 *   flavour: string, art: string | null, listed: boolean }} Card
 * @typedef {{ name: string, players: [number, number], layout: Layout, cards: Record<string, Card>,
 *   takes_decks: boolean, headings: { name: string, cards: string[] }[],
 *   decks: { name: string, list: string }[], bots: { id: string, label: string }[],
 *   default_bot: string, has_clocks: boolean, piles: string[],
 *   fields: { name: string, role: string, per: string, private: boolean }[] }} Catalogue
 * @typedef {{ legal: boolean, faults: { message: string, card: string | null }[],
 *   headings: Record<string, string>, cards: [string, number][], list: string,
 *   code: string | null }} DeckReport
 */

/**
 * @typedef {{ name: string, kind: string, bot: string | null, taken: boolean, online: boolean,
 *   conceded: boolean }} Seat
 * @typedef {{ game: string, stage: string, sandbox: boolean, clocks: boolean, watchers: number,
 *   result: { winners: number[], why: string } | null, seats: Seat[] }} Table
 * @typedef {{ table: Table, created: number, turn: number, seats: { token?: string, link?: string
 *   }[],
 *   watch: { token: string, link: string } }} Listing
 * @typedef {{ kind: string, name?: string, bot?: string, deck?: string }} SeatRequest
 */

/**
 * @typedef {{ card: string | null, handle: number | null }} Ref
 * @typedef {{ handle: number, card: string, seat: number | null, tags: string[],
 *   fields: Record<string, number | Ref>, effects: string[], piles: Record<string, number[]> }}
 *   Entity
 * @typedef {{ turn: number, active: number | null, player: number | null, over: boolean,
 *   winners: number[], game: number, players: number[], entities: Record<number, Entity> }} View
 * @typedef {{ text: string, ability: string | null, value: number | string | null,
 *   card: Ref | null, target: Ref | null }} Option
 * @typedef {{ prompt: string, options: Option[] }} Decision
 * @typedef {{ seat: number, left: number, limit: number }} Clock
 * @typedef {{ game: string, seat: number | null, at: number, table: Table, view: View | null,
 *   decision: Decision | null, clock: Clock | null }} State
 */

/**
 * @typedef {{ owner: number, pile: string, position: number }} Place
 * @typedef {{ kind: "event", name: string, position: number, cause: number | null,
 *   subject: Ref | null, source: Ref | null, cancelled: boolean,
 *   values: Record<string, number | string | boolean | Ref | null> }} GameEvent
 * @typedef {{ kind: "made" | "revealed" | "moved" | "removed" | "forgotten", subject: Ref | null,
 *   origin?: Place | null, place?: Place | null, entities?: Entity[] }} Movement
 * @typedef {{ kind: "shuffled" | "became" | "seat" | "effects" | "field" | "field_hidden" | "tag",
 *   subject: Ref, name: string, new: any }} Alteration
 * @typedef {GameEvent | Movement | Alteration | { kind: "turn", turn: number, active: number | null
 *   }
 *   | { kind: "result", over: boolean, winners: number[] }} Step
 * @typedef {{ by: number | null, steps: Step[] | null, view: View }} Frame
 * @typedef {State & { by: number | null, why: string, steps: Step[] | null }} Update
 * @typedef {{ turn: number, active: number | null, by: number | null, text: string }} Point
 */

/**
 * @typedef {{ name: string, card: string | null, value: number | string, default: number | string,
 *   lowest: number | null, highest: number | null, choices: string[] }} Setting
 * @typedef {{ settings: Setting[], unused: Record<string, number | string> }} Tuning
 * @typedef {{ position: number, cause: number | null, text: string, cancelled: boolean,
 *   file: string | null, line: number | null, rule: string | null }} LogEntry
 * @typedef {{ decision: number, of: number, text: string, message: string }} Stop
 */

/**
 * What each request takes, and what it gives.
 * @typedef {{ at: number }} At
 * @typedef {{
 *   hello: [{ protocol: number, token?: string }, Welcome],
 *   catalogue: [{ current?: boolean }, Catalogue],
 *   create: [{ seats: SeatRequest[], clocks: boolean, sandbox: boolean, seed?: number, any_deck?:
 *   boolean }, Listing],
 *   games: [{}, { games: Listing[] }],
 *   delete: [{ game: string }, {}],
 *   invitation: [{ token: string }, { table: Table, seat: number, needs_deck: boolean }],
 *   join: [{ token: string, key: string, name?: string, deck?: string }, { token: string }],
 *   qr: [{ text: string }, { rows: string[] }],
 *   check_deck: [{ deck: string }, DeckReport],
 *   deck_pool: [{ headings: Record<string, string> }, { cards: string[] }],
 *   sit: [{ token: string }, State],
 *   leave: [{}, {}],
 *   decide: [At & { option: string }, At],
 *   why: [{ card: number, target?: number }, { reasons: { ability: string, reason: string, message:
 *   string }[] }],
 *   hint: [At, At & { advice: { option: string, value: number | null }[] }],
 *   concede: [{}, {}],
 *   replay: [{}, { before: View, frames: Frame[] }],
 *   timeline: [{}, { points: Point[] }],
 *   moment: [{ point: number, seat?: number }, Frame],
 *   record: [{}, SentFile],
 *   open_record: [{ name: string, base64: string }, Listing],
 *   tuning: [{}, Tuning],
 *   tune: [{ set?: Record<string, number | string>, reset?: string[] | true }, Tuning],
 *   tuning_file: [{}, SentFile],
 *   spawn: [At & { card: string, owner: number, pile: string }, At],
 *   set: [At & { entity: number, field: string, value: number }, At],
 *   run: [At & { text: string }, At],
 *   undo: [At, At],
 *   log: [{ start?: number }, { events: LogEntry[], total: number }],
 *   play_file: [{}, SentFile],
 *   reload: [At, At],
 * }} Requests
 */

/**
 * The pushes, and two notices of the link's own: it was `lost`, and it has been `restored`.
 * @typedef {{
 *   update: Update,
 *   table: { game: string, table: Table },
 *   catalogue: {},
 *   problems: { problems: Diagnostic[] },
 *   reload: { game: string, stopped: Stop | null },
 *   closed: { game: string },
 *   lost: {},
 *   restored: {},
 * }} Pushes
 */
