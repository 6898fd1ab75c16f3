// What the packaged lists lack.

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Short and familiar forms of Russian given names. */
export const SHORT_FORMS = words(`
  саша саня шура леша алеша леха толя андрюша тоша аркаша тема боря вадик валя валера вася веня витя виталик влад вова
  володя слава славик гена гоша жора гриша даня данила денис дима димон митя женя ваня игорек толик илюша кирюша костя лева
  леня макс миша коля паша петя рома сеня сережа серега стас степа тима федя филя эдик юра яша ярик
  аля настя ася аня анюта нюра нюша тоня лера варя вика галя даша катя катерина катюша лена лиза зина ира ириша ксюша
  лара лида люба люда люся мила рита маша маруся маня надя наташа ната наталия оля поля рая света лана соня софья тая
  тома таня уля эля юля яна ника кристина карина диана арина алиса алена олеся инна инга ева злата милана дарина элина
  эвелина снежана влада ярослава станислава владислава нелли элла эмма римма роза лилия лиля альбина виолетта изабелла`);

/** Given names of Russia's other peoples and of its neighbours, as they are written in Russian. */
export const NEIGHBOURS = words(`
  айдар айрат азат азамат алмаз амир артур булат дамир данияр динар ильдар ильнур ильшат ильяс ильгиз ильхам ирек камиль
  ленар марат марсель наиль радик раиль равиль рамиль рашид рафаэль ренат ринат рифат рустам рустем салават тагир тимур
  фарид фанис шамиль эльдар эмиль айгуль алия алсу альфия амина венера гузель гульнара гульназ гульшат диляра динара
  зарина земфира зульфия зухра ильмира лейла лейсан ляйсан наиля резеда рамиля регина сабина фарида эльвира эльмира
  абдулла аслан ахмед ахмат адам алан али алихан арсен беслан гаджи заур зелимхан ибрагим иса исмаил казбек магомед
  мурад мурат муса мухаммад омар расул рамазан рамзан саид султан сулейман умар хасан хусейн юсуф аминат зарема залина
  мадина малика марьям патимат фатима хадижа хава
  ашот армен арам артак ваган вазген вардан гагик гарик геворг давид карен левон нарек рубен самвел сурен тигран
  ануш анаит гаяне лусине мариам нарине вахтанг гиви гия зураб ираклий леван отар реваз тенгиз манана нино тамар этери
  вугар мамед намик орхан рауф турал фуад эльчин эльшан айсель гюнель севда севиль
  азиз акмал алишер анвар бахром бахтиер бекзод джамшид дилшод жасур отабек сардор улугбек фаррух фарход хуршид шерзод
  шухрат азиза гулнора дилноза дильноза мунира нигора нилуфар нодира севара фируза шахноза
  айбек арман асхат бауыржан бакыт болат ержан ерлан жандос канат нурлан нурсултан серик талгат чингиз айгерим айжан
  айнур асель гульмира жанар сауле чолпон баир батыр саян
  богдан мыкола олесь остап тарас алесь василь ганна леся
  джон майкл дэвид джеймс томас питер ричард уильям ханс пьер хуан мэри сара анри мишель`);

/** Towns, companies and jargon that the lists have only as people's names. They are names only on more evidence. */
export const ALSO_THINGS = words(`sydney adelaide florence geneva valencia savannah orlando phoenix regina alexa claude
  chase meta lada macy lowe varo kafka apache max dev param uri`);

/** Companies, products and assistants that support desks mention, and that read as names. */
export const BRANDS = [
  ...words(`siri cortana gemini llama mistral bard copilot visa santander banco lloyds dyson philips barclays revolut monzo klarna venmo
    zelle paypal mercedes tesla hilton marriott hyatt ikea zara sephora lidl aldi tesco dior chanel armani toyota honda
    suzuki yamaha kia lexus bosch dell cisco sony nokia santa christmas easter iban sepa
    тинькофф озон авито сбер яндекс вайлдберриз мерседес мир мбит мбайт корея тыва`),
  'wells fargo',
  'morgan stanley',
  'charles schwab',
  'goldman sachs',
  'john lewis',
  'louis vuitton',
  'calvin klein',
  'tommy hilfiger',
  'ralph lauren',
  'hugo boss',
  'michael kors',
  'леруа мерлен',
  'дед мороз',
  'деда мороза',
  'святого валентина',
];
