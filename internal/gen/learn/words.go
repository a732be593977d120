package learn

import "github.com/toolbind/toolbind/internal/core/wordset"

var (
	// countWords end the keys of numbers that are always whole.
	countWords = wordset.In(`id ids uid gid pid count page pages port code status year bytes tokens attempt attempts retries
		comments commits additions deletions changes forks watchers followers following subscribers likes views issues
		files results items rows records lines matches tasks errors warnings messages entries chunks words characters chars
		users members hits nodes edges`)
	// positionWords come before "index", "size" and "line" where those are whole, unlike a price index or an order's size.
	positionWords = wordset.In(`start end first last next current page row column item batch file`)
	// averageWords make a measure of a count.
	averageWords = wordset.In(`avg average mean median per rate ratio percent percentage pct estimated expected weighted`)
	// unitWords do the same at the end of a key.
	unitWords = wordset.In(`seconds minutes hours days weeks months years shares units value`)
	// kindWords end the keys whose values may name a sibling.
	kindWords = wordset.In(`type kind object action event`)
	// mapWords end the keys of objects in which users choose the keys.
	mapWords = wordset.In(`map labels annotations tags headers cookies env variables vars secrets dependencies scripts`)
	// namedWords end the keys of objects that often list things by their names.
	namedWords = wordset.In(`people authors owners files rates balances scores counts totals votes roles prices quotes holdings`)
	// thingWords do too, and name things that have no fixed parts of one shape.
	thingWords = wordset.In(`users members accounts customers contacts employees players teams groups packages projects repos repositories
		branches channels tables columns databases collections buckets containers services servers hosts devices sheets`)
)

// fieldWords are words that fields are commonly named with. A key that has one is taken for a field's name
// where its neighbours leave that open. Words that are mostly names of people, places or products stay out.
var fieldWords = wordset.In(`
	a absolute abstract acceleration accept access accessible account accuracy acidity action active activity actor actual add addition
	additional address adjective admin advantage adverb advice affiliation after age agent aggregate aircraft airline airport album
	alert algorithm alias all allergen allow alpha alt altered alternative altitude amenity amount analysis ancestor and angle
	annotation answer antonym any api app apparent application approval approve arch archive area arg argument array arrival article
	artifact artist as ask aspect assert assessment asset assign assignee assumption at attachment attempt attendance attendee attribute
	audio auth author authority auto availability available avatar average avg award axis back background badge balance bandwidth bank
	bar base baseline batch bathroom battery bcc bedroom before begin benefit beta bias bid billing bio birth bitrate block blog blue
	board body bonus book bookmark bool boolean border bot bottom bound box branch brand breakdown breakfast brightness browser bucket
	budget bug build building business button buy by byte cache calendar call calorie campaign can cancel cap capability capacity
	capital caption carb carbohydrate card carrier cart case cash cast category caveat cc cell center certainty certificate change
	channel chapter char character charge chart chat check checksum child choice cholesterol chunk citation city claim class
	classification click client climate clone close cloud clue cluster code codec coefficient col collection color colour column command
	comment commission commit committer company compare complete complexity component con concept conclusion condition confidence config
	configuration confirm conflict connection console consumption contact container content context continent contrast contributor
	control conversation cookie coord coordinate copy core correct correlation cost count country county coupon course cover coverage
	cpu create creation creator credential credit criteria cuisine currency current cursor custom customer cycle daily damage dashboard
	data database dataset date datetime dawn day db dc deadline debit debug decimal decision default defence defense definition degree
	delay delete deletion delivery delta density department departure dependency deploy deployment deposit deprecated depth desc
	descendant description dest destination detail dev deviation device dew diagnosis diameter diet diff difficulty digest dimension
	dinner dir direction director directory disable disadvantage disclaimer discount disk display distance district dividend do doc
	document doi domain done dosage dose down download draft drawback driver dst due duration dusk earning east economy edge edit editor
	education effect efficiency elapsed element elevation email embed emoji employee empty enable encoding end endpoint energy engine
	entity entry env environment episode equation equity error estimate etag etymology event evidence example excerpt exchange exclude
	execution exist exit expect expense experience expiration expire expiry explanation export exposure expression ext extension
	external extra fact factor fail failure fallback false family fare fat favorite feature fee feed feedback fiber fibre field file
	filename fill filter final find finish firmware first fix flag flavor flight float floor flow folder follow font foo footer for
	force forecast foreground fork form format formula found fraction frame free frequency from front fuel full function gain game gas
	gate gateway gender general generate genre geo geometry get git global goal goodwill grade graph green grid gross group growth guest
	guid gust handle has hash head header heading headline health heap heart heat height help hidden high highlight hint history hit
	home homepage hook host hostname hour hourly href html http humidity hypothesis icon id idea identifier identity idx image impact
	import impression in inactive inbound include income incoming index indicator industry inflation info ingredient initial inline
	inner input insert insight install installation instance instruction int integer intensity intent intercept interest internal
	interval invalid inventory invite invoice ip is isbn iso issue item job join joke journal json key keyboard keyword kind label lag
	landmark lang language large last lat latency latest latitude layer layout lead leaf lease left legacy len length lesson level
	liability library license like likelihood limit line link liquidity list live lng load local locale location lock log login logo lon
	long longitude loss low lower lunch lyric machine magnitude mail main maintain major manager manifest manufacturer map margin
	markdown market mass match material max maximum md me meal mean meaning measure media median medication medium member memory mention
	menu merge message meta metadata method metric middle milestone mime min minimum minor minute miss mobile mode model modified module
	momentum money month monthly mood moon moonrise moonset more motivation move movie ms msg multi name namespace native negative
	nested net network neutral new news next no node noise none normal north not note notice notification noun now null num number
	nutrition object objective observation occupation odata odd of off offer office offline offset og ok old on online only op open
	operation operator opinion opportunity option optional or order org organization origin original os other out outbound outcome outer
	outgoing outlook output over overall overlap overview own owner ozone pace package padding page pagination paid pair paper paragraph
	param parameter parent parse part participant partner pass passenger password past patch path pattern pay payload payment peak
	penalty pending per percent percentage performance perimeter period permalink permission person phase phone phonetic photo picture
	pid pin pipeline pitch place plain plan platform play plot plugin point polarity policy pollen pool popular population port portion
	position positive post postal power pr precipitation precision prediction preference prefix premise premium present pressure prev
	preview previous price primary principal priority private pro probability problem process prod product production profile profit
	program progress project prompt pronunciation proof prop property protect protein protocol provider public publish publisher pull
	punchline purchase purpose push put qty quality quantity quarter query question queue quota quote radius rain random range rank rate
	rating ratio rationale raw reaction read readme ready real reason receipt receive recent recipe recipient recommendation record red
	redirect ref reference refresh refund region register registry relation relationship relative release relevance remain remainder
	remark remote remove render rent repeat replace reply repo report repository req request require requirement res reserve reset
	resistance resolution resolve resource response rest result retry return revenue review revision reward right risk role roll room
	root rotation round route row rss rule run runtime safe salary sale salinity sample satellite saturation save scale scan schedule
	schema scheme school scope score screen script search season seat sec second secondary secret section sector security seed segment
	select selector self sell send sent sentence sentiment separator sequence serial series server service session set setting setup
	severity sex sha shape share sheet shell ship shipping shop short show side sign signal signature simple single site size skew skill
	skip sku sleep slide slope slot slug small snapshot snippet snow social sodium solution song sort source south space span spec
	specialty speed split spread sql src ssh stable stack stage standard star start stat state statement static station statistic status
	std stderr stdin stdout step stock stop storage store story strategy stream street strength strike string structure student style
	sub subject subjectivity submit subscribe subscription subtitle subtotal success successful suffix sugar suggestion sum summary
	sunrise sunset supply support surname symbol symptom sync synonym synopsis system tab table tag target task tax team technique temp
	temperature template tempo tenant term terminal test text the theme thought thread threat threshold throughput thumb thumbnail
	ticker ticket tide tier time timeline timeout timestamp timezone tip title to today todo token tone tool top topic total trace track
	trade traffic train transaction transcript transfer transit translation transport tree trend trigger trip true truncate ts turn
	turnover tx type tz ui uid unique unit unknown unread until up update upload upper uptime uri url usage use user username utc uuid
	uv val valid validation value var variable variance variant vehicle velocity vendor venue verb verdict verification verified version
	via video view visibility visible visit volatility voltage volume vote vulnerability wait wallet warn warning watch weakness weather
	web webhook website week weekly weight west wheel when where width wiki win wind window winner with withdrawal word work workflow
	workspace write xml year yes yield zip zone zoom`)
