-- Every occurrence of every word in the index, in the words' order.
CREATE VIRTUAL TABLE IF NOT EXISTS temp.search_words USING fts5vocab(main, search, instance)
