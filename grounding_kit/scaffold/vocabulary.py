"""What headers mean, in English and the common European languages. Terms are written without accents."""

from grounding_kit.scaffold.words import Terms

# Numbers that name something
CODE = Terms(
    """id ids uid uuid guid key pk fk code no nr num nbr number ref reference sku ean upc isbn gtin fips iso serial
    seq rank ranking *nummer *nr numero codigo codice"""
)
CODE_PREFIX = Terms("id cod code codigo codice numero nr unnamed")
COUNT_OF = Terms("(?:number|no|num|nr|nb)_of numero_d[ei] total_number anzahl nombre_d[e]? count_of")
POSTCODE = Terms("zip zipcode postal postalcode postcode post_code plz postleitzahl cep")
COORDINATE = Terms("lat latitude lon lng long longitude easting northing breitengrad laengengrad")
YEAR = Terms("year yr fy jahr annee ano anno jaar rok")
MONTH = Terms("month mon mnth mo monat mois mes mese maand")
DAY = Terms("day tag jour dia giorno dag")
CALENDAR = Terms(
    """year yr fy jahr annee ano anno jaar month mon mnth monat mois mes mese maand day tag jour dia giorno dag week
    woche kw semaine semana quarter qtr quartal trimestre period periode date datum fecha time timestamp epoch hour hr
    minute yyyymm yearmonth"""
)
WEEKDAY = Terms("weekday dow day_of_(?:the_)?week dayofweek wochentag")
FLAG = Terms("is has was flag")
GROUP = Terms(
    """store shop branch dept department region zone district area_code territory site plant warehouse location floor
    building room line team group class *class category type kind tier level grade band segment cluster status state
    stage phase priority severity channel shift season version model variant gender sex cohort account centre center
    fund ward route flight station machine sensor device product item sku customer client user vendor supplier
    employee filiale *gruppe *klasse kostenstelle konto magasin tienda loja negozio"""
)
DOCUMENT = Terms(
    """order invoice transaction receipt ticket booking reservation shipment payment claim case incident trip session
    visit bill request issue deal opportunity loan call"""
)
ROW_NOUN = Terms(
    """order invoice transaction ticket booking shipment payment claim case incident trip session visit request issue
    deal loan call event customer employee product item user account lead expense error review flight refund return
    donation"""
)
CUSTOMER = Terms("customer client buyer user patient guest passenger")

# Measures
PER_ITEM = Terms(
    """*price* *preis prix precio prezzo preco prijs msrp rrp unit_?cost unit_value cost_each rate ratio per percap*
    avg average mean median durchschnitt* moyen* promedio"""
)
SHARE = Terms("percent percentage pct perc share_of prozent* pourcentage porcentaje *quote anteil taux tasa")
READING = Terms(
    """ratings? scores? stars? satisfaction nps csat index age tenure years_(?:at|in|of|since) a?temp temperat* hum
    humidity pressure *speed cpi unemployment inflation frequency life_exp wind dew_?point latency duration elapsed
    delay (?:response|lead|wait|resolution|delivery|transit|cycle)_(?:days|hours|minutes|mins) [a-z]+_time
    (?:days|hours|minutes|time)_(?:to|for|since|until|open) p50 p9[059] utili[sz]ation occupancy uptime availability
    efficiency probability yield ctr cpc cpm cpa roi roas aov arpu apr eps bmi height width depth voltage
    concentration pm_?(?:10|2_?5) aqi ph expectancy density min max minimum maximum reorder_(?:level|point) bewertung
    note alter *kurs cpu"""
)
QUOTE = Terms("open high low close adj adjusted last bid ask")
SHARE_IF_SMALL = Terms("discount* margin rabatt remise descuento sconto share growth conversion churn retention")
LEVEL = Terms(
    """stock stocks inventory on_?hand balance* headcount head_count fte employees staff population pop listings
    backlog subscribers followers mrr arr aum assets liabilities equity debt outstanding capacity cumulative cum
    running ytd to_date market_(?:value|cap) nav holdings (?:open|active)_[a-z]+s *bestand saldo solde existencias
    estoque giacenza voorraad effectif einwohner"""
)
MOVEMENT = Terms(
    """new change net_change delta added received sold issued adjustment movement lost churned hired expansion out
    movements? purchased shipped used"""
)
THINGS = Terms(
    "visits visitors views sessions clicks impressions conversions orders users guests seats nights days hours weight"
)
SNAPSHOT = Terms("snapshots? as_of stocktake stichtag")
HELD = Terms("total quantity qty units count value amount menge anzahl wert usd eur gbp")
ADDED_OR_AVERAGED = Terms("salary wages? distance duration minutes hours weight tip")
FLOW = Terms(
    """amount visits visitors views sessions clicks requests orders signups downloads calls trips passengers hours
    consumption usage production output exports imports births gdp emissions rent"""
)
REVENUE = Terms(
    """revenues? sales? turnover takings *umsatz *erlos* chiffre_d_?affaires ventes? ventas? ingresos vendas receita
    fatturato ricavi omzet vyruchka"""
)
AMOUNT = Terms(
    """total *amount amt spent value sum *betrag summe gesamt montant importe monto importo valor valore bedrag summa
    salary wages?"""
)
AMOUNT_QUALIFIER = Terms(
    """spent total grand line order invoice transaction sale purchase payment net extended amount amt value price sum
    paid"""
)
COST = Terms("costs? spend spending spent expenses? expenditure *kosten ausgaben couts? depenses? costos? gastos?")
PROFIT = Terms("profit income earnings margin *gewinn benefice beneficio lucro utile winst")
QUANTITY = Terms(
    """quantit* qty units items pieces pcs count cnt sold volume *menge anzahl stuck* cantidad unidades aantal
    kolichestvo antal ilosc pocet adet"""
)
SOLD_QUANTITY = Terms("quantity qty units sold ordered order menge anzahl cantidad quantite quantita")
UNIT_PRICE = Terms("unit item sale selling per each price usd eur gbp (?:einzel)?preis prix precio")
SIDE_AMOUNT = Terms(
    """tax* vat gst discounts? fees? freight shipping tips? refunds? returns? cogs goods_sold commission mwst tva iva
    budget target forecast plan list gross sub_?total debit credit"""
)
METERED = Terms("(?:usage|consumed|consumption)_(?:amount|quantity)")
UNIT_OF_MEASURE = Terms("uom unit_?of_?measure (?:pricing|usage|consumed)_unit")
SIDES = [{"dr", "cr"}, {"debit", "credit"}, {"d", "c"}, {"soll", "haben"}, {"s", "h"}]
CREDIT = Terms("cr c credit haben h")
PAID_BY = Terms("card payment pay method tender funding")
TOTAL = Terms("total* gesamt* overall")
SELLING = Terms(
    """orders? sales? invoices? customers? clients? products? sku stores? shops? checkout receipts? kunde* produkt*
    artikel* verkauf* bestell* commandes? produits? ventes? clientes? productos? pedidos? ventas?"""
)
BUYING = Terms(
    """suppliers? vendors? expenses? costs? spend* merchant payee procurement purchase_orders? payables? lieferant*
    fournisseurs? proveedor*"""
)
NOT_SELLING = Terms("refunds? returns? stock inventory budgets? loans? claims? balances? bank ledger")

# Dates
BUSINESS_DATE = Terms(
    """order* invoice* transaction* trans txn sale sales sold purchase* posting posted booking payment paid charge
    usage event report* snapshot as_of business trade pickup bestell* rechnung* buchung* beleg* commande pedido"""
)
OPENING_DATE = Terms("created creation opened start* begin from von")
SIDE_DATE = Terms(
    """ship* due deliver* required expected estimated end ended to until bis closed resolved completed cancel* return*
    dropoff valuta* liefer* fallig* livraison entrega approved"""
)
BOOKKEEPING_DATE = Terms("updated? modified changed loaded imported exported ingested synced realtime etl deleted")
PERSONAL_DATE = Terms("birth* dob born geburt* naissance nacimiento expir* best_before")
DATE_TABLE = Terms("dates? calendar days? time periods?")

# Text
NAME = Terms("*name title label nom nombre nome naam bezeichnung")
PRIVATE = Terms(
    """e_?mail* *phone* tel mobile_(?:no|number) fax telefon* address* addr street strasse adresse direccion indirizzo
    ssn iban passport passw* secret token api_key hash salt card_(?:no|number) ip first_?name given_name vorname"""
)
NOT_PRIVATE = Terms("city state country region type status campaign provider domain brand model plan service")
PROSE = Terms(
    "comments? notes? remarks? message body text review feedback summary bemerkung* kommentar* commentaire memo subject"
)
CURRENCY = Terms("currency ccy curr wahrung waehrung devise moneda moeda valuta divisa")
STANDS_ALONE = ("country", "state", "region", "city", "category", "segment", "brand", "channel", "department")
UNNAMED = Terms("(?:sheet|tabelle|feuil|hoja|foglio|blad|planilha|table)[0-9]* data export [0-9]+")
SCENARIO = Terms("actuals? budget(?:ed)? forecast plan(?:ned)? target ist soll prognose")
INDICATOR = Terms("indicator series measure metric variable")
SURROGATE = Terms("row line record entry snapshot")
CURRENCY_CODE = Terms(
    """usd eur gbp jpy cny chf cad aud nzd inr brl mxn sek nok dkk pln czk huf zar sgd hkd krw aed sar ils thb idr myr
    ngn kes rub uah twd clp ars"""
)
CURRENCY_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
PHYSICAL_UNIT = Terms("[kmgt]?wh [kmg]w kg g t tonnes lbs? km m mi miles mm cm m2 m3 l ml ms s min h hours [kmgt]b c f")

# Other words for a metric whose name is one of these terms, give or take a filler.
FILLER = Terms("actual total net gross billed average customer amount")
METRIC_SYNONYMS = [
    (Terms("cost_of_goods(?:_sold)? cogs cost_of_sales"), ["cogs", "cost of goods sold", "cost of sales", "cost"]),
    (Terms("profit gross_income earnings gewinn benefice beneficio lucro"), ["profit", "earnings", "bottom line"]),
    (
        Terms("costs? spend spent spending expenses? expenditure kosten ausgaben depenses? gastos?"),
        ["spend", "cost", "spending", "expenses", "expenditure", "outlay", "outgoings"],
    ),
    (
        Terms("(?:quantity|qty|units|items)(?:_sold|_ordered)? menge cantidad quantite"),
        ["units", "quantity", "items", "units sold", "volume sold"],
    ),
    (Terms("orders invoices receipts"), ["orders", "transactions"]),
    (Terms("customers clients"), ["customers", "clients"]),
    (Terms("stock(?:_level)? inventory (?:[a-z]+_)?(?:on_hand|in_stock) *bestand"), ["stock", "inventory", "on hand"]),
    (Terms("headcount employees staff workers"), ["headcount", "employees", "staff", "workers", "workforce"]),
    (Terms("jobs employment"), ["jobs", "employment", "workers"]),
    (Terms("consumption usage load *verbrauch consommation consumo"), ["consumption", "usage", "demand", "load"]),
    (Terms("visits visitors footfall"), ["visits", "footfall", "traffic"]),
    (Terms("trips rides journeys"), ["trips", "rides", "journeys"]),
    (Terms("tickets"), ["cases"]),
    (Terms("errors failures"), ["errors", "failures"]),
    (Terms("(?:[a-z]+_)?rating stars"), ["rating"]),
    (Terms("(?:unit_)?price"), ["price"]),
    (Terms("(?:order|invoice)_value"), ["average order value", "aov", "average basket"]),
]
REVENUE_SYNONYMS = ["revenue", "sales", "turnover", "takings", "billings"]
DIMENSION_SYNONYMS = [
    ["customer", "client"],
    ["supplier", "vendor"],
    ["store", "shop", "branch"],
    ["product", "item"],
    ["department", "dept"],
    ["payment", "payment method", "payment type"],
    ["salesperson", "sales rep", "rep"],
    ["state", "province"],
    ["city", "town"],
    ["region", "territory"],
    ["currency", "ccy", "currency code"],
]
