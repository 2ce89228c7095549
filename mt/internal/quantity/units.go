package quantity

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A unitSet has a bit for each row of [units] that a word can mean. A pound, for example, is a currency or a weight.
type unitSet uint64

// units has a row for each unit: its symbols, a bar, and its names. A source's symbol must reach the translation, as a
// symbol or as a name. A name is an ordinary word, which the model translates. A name that ends in * is a stem.
var units = []string{
	"h hr hrs ч | t hour* heure* hora horas ore uur uhr stunde* time timer timar timmar час часа часов 時 时 点 시",
	"m м | meter* metre* mètre* metro metros metri метр* 米",
	"$ USD | dollar* dólar* dòlar* dolar* доллар* долар* 美元 ドル 달러",
	"€ EUR | euro euros евро євро 欧元 ユーロ 유로",
	"£ GBP | pound* livre* pfund pund libra* sterlin* pond фунт* 英镑 ポンド",
	"¥ JPY CNY | yen* yuan* иен* юан* 円 元 日元",
	"₹ INR | rupee* roupie* rupi* рупи*",
	"₽ RUB | rouble* ruble* rubel руб*",
	"% ％ | percent* per_cent pour_cent pourcent* por_cien* por_cento per_cento prozent* procent* prosent* la_sută процент* відсот*",
	"km км kph kmh | kilomet* kilomèt* kilómet* quilômet* chilomet* километр* кілометр* 公里 千米",
	"cm см | centimet* centimèt* centímet* zentimet* сантиметр* 厘米",
	"mm мм | millimet* millimèt* milímet* миллиметр* 毫米",
	"µm μm мкм | micromet* micromèt* mikromet* micron*",
	"nm нм | nanomet* nanomèt*",
	"mi mph | mile miles milles meile* milla* milha* miglia mijl миль миля мили 英里",
	"ft | foot feet pied* fuß fot pies pés piedi voet фут* 英尺",
	"kg кг | kilo kilos kilogram* килограмм* кілограм* 公斤 千克",
	"g | г gram grams gramm gramme* gramo* grammi грамм* 克",
	"mg мг | milligram* miligram* миллиграмм* 毫克",
	"µg μg mcg мкг | microgram* mikrogram*",
	"lb lbs | pound* livre* pfund pund libra* libbre pond фунт* 磅",
	"oz | ounce* once onces unze* onza* унци*",
	"l L | л liter* litre* litro* litri литр* 升",
	"ml mL мл | millilit* mililit* миллилитр* 毫升",
	"cl cL | centilit*",
	"dl dL | decilit* décilit* desilit*",
	"min mins мин | minut* минут* хвилин* 分",
	"s sec secs | с sek second* sekund* segundo* секунд* 秒",
	"ms мс | millisecond* millisekund* milisegundo* миллисекунд* 毫秒",
	"µs μs | microsecond* mikrosekund*",
	"ns | nanosecond* nanosekund*",
	"°C ℃ ºC | degree* degré* grad grader grados gradi graden градус* 摄氏度 度",
	"°F ℉ ºF | degree* degré* grad grader grados gradi graden градус* 华氏度 度",
	"° | degree* degré* grad grader grados gradi graden градус* 度",
	"kB KB Ko ko КБ Кб | kilobyte* kilooctet* килобайт*",
	"MB Mo МБ Мб | megabyte* mégaoctet* мегабайт*",
	"GB Go ГБ Гб | gigabyte* gigaoctet* гигабайт*",
	"TB ТБ | terabyte* téraoctet* терабайт*",
	"KiB Kio КиБ |", "MiB Mio МиБ |", "GiB Gio ГиБ |", "TiB Tio ТиБ |", "kbps Kbps |", "Mbps |", "Gbps |",
	"Hz Гц | hertz", "kHz кГц | kilohertz", "MHz МГц | megahertz mégahertz", "GHz ГГц | gigahertz",
	"V | volt* вольт*", "W Вт | watt* ватт*", "kW кВт | kilowatt*", "MW МВт | megawatt* mégawatt*", "kWh | kilowatt*",
	"mA |", "mAh |", "dB дБ | decibel* décibel*", "kcal ккал | kilocalor* kilokalor*", "px | pixel* piks* пиксел*", "‰ | promille",
}

// These are the first rows of [units], and the set of any symbol that has no row and so equals only itself.
const (
	hour unitSet = 1 << iota
	metre
	unlisted unitSet = 1 << 63
)

// scales maps the words that multiply a number to their powers of ten.
var scales = newLexicon(map[int]string{
	3:  "thousand* mille tusen* tusind* tausend duizend mila mii tysi* tisíc* тыс* тис тисяч* хиляд* 千",
	4:  "万 萬",
	6:  "million* milion* milión* millón millóns millones milhão milhões milio* miljo* mio mln млн миллион* мільйон* мільён* милион* 百万",
	7:  "千万",
	8:  "亿 億",
	9:  "bn milliard* miliard* miljard* mil_millones mil_millóns mil_milhões mil_milions bilhão bilhões mrd mld млрд миллиард* мільярд* милиард* 十亿",
	12: "tn trillion* trilhão trilhões billón billóns billones biljo* bilion* трлн триллион* трильйон* 万亿 兆",
	// Its value depends on the language.
	billion: "billion*",
})

const billion = -1

// ordinals maps the words for the first ordinal numbers to their values.
var ordinals = newLexicon(map[int]string{
	1:  "first premier* première* erste* første fyrste första primer* primeir* primo prima eerste перв* перш*",
	2:  "second* deuxième* zweite* andre anden andra segund* tweede втор* друг*",
	3:  "third troisième* dritte* tredje tercer* terceir* terz* derde трет*",
	4:  "fourth quatrième* vierte* fjerde fjärde cuart* quart* vierde четв*",
	5:  "fifth cinquième* fünfte* femte quint* vijfde пят*",
	6:  "sixth sixième* sechste* sjette sjätte sext* sest* zesde шест*",
	7:  "seventh septième* siebte* sjuande sjuende syvende sjunde séptim* sétim* settim* zevende седьм*",
	8:  "eighth huitième* achte* åttande åttende åttonde octav* oitav* ottav* achtste восьм*",
	9:  "ninth neuvième* neunte* niande niende nionde noven* nono nona negende девят*",
	10: "tenth dixième* zehnte* tiande tiende tionde décim* decim* десят*",
})

var unitSymbols, unitNames = unitTables()

func unitTables() (map[string]unitSet, lexicon[unitSet]) {
	symbols, names := map[string]unitSet{}, lexicon[unitSet]{}
	for i, row := range units {
		left, right, _ := strings.Cut(row, "|")
		for symbol := range strings.FieldsSeq(left) {
			symbols[symbol] |= 1 << i
		}
		for name := range strings.FieldsSeq(right) {
			names[name] |= 1 << i
		}
	}
	return symbols, names
}

// symbolUnits returns the units that a symbol stands for. Every currency sign and squared abbreviation is a symbol.
func symbolUnits(symbol string) unitSet {
	if set, listed := unitSymbols[symbol]; listed {
		return set
	}
	if r, _ := utf8.DecodeRuneInString(symbol); unicode.Is(unicode.Sc, r) || '㍱' <= r && r <= '㏟' {
		return unlisted
	}
	return 0
}
