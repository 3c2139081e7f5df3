"""Other names for common values, so that `UK` or `German` finds the stored spelling."""

from grounding_kit.agent.question.words import phrase_key, plain_words

_NAMES = """United States of America, United States, USA, US, America, American
United Kingdom, UK, Great Britain, Britain, GB, British
United Arab Emirates, UAE, Emirati
Netherlands, Holland, Dutch
Czechia, Czech Republic, Czech
South Korea, Korea, Korean
Turkey, Türkiye, Turkish
Argentina, Argentinian; Australia, Australian; Austria, Austrian; Belgium, Belgian; Brazil, Brazilian
Canada, Canadian; Chile, Chilean; China, Chinese; Denmark, Danish; Egypt, Egyptian; Finland, Finnish
France, French; Germany, German; Greece, Greek; Hungary, Hungarian; India, Indian; Indonesia, Indonesian
Ireland, Irish; Italy, Italian; Japan, Japanese; Mexico, Mexican; Nigeria, Nigerian; Norway, Norwegian
Poland, Polish; Portugal, Portuguese; Russia, Russian; Spain, Spanish; Sweden, Swedish; Switzerland, Swiss
Africa, African; Asia, Asian; Europe, European; North America, North American; Latin America, LATAM
Asia Pacific, APAC
Production, Prod; Development, Dev; Engineering, Eng; Operations, Ops; Administration, Admin; Corporate, Corp
Government, Govt, Gov; International, Intl; Management, Mgmt; Technology, Tech
Female, Women, Woman, Ladies; Male, Men, Man
Amazon Web Services, AWS; Google Cloud, Google Cloud Platform, GCP; Microsoft Azure, Azure"""
_GROUPS = [
    [phrase_key(plain_words(name)) for name in line.split(",")] for line in _NAMES.replace(";", "\n").splitlines()
]
SAME_VALUE = {key: group for group in _GROUPS for key in group}
