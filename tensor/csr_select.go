package tensor

// Select returns the listed rows and columns, in that order. Neither list may repeat a number.
func (m *CSR) Select(rows, cols []int) *CSR {
	places := make([]int, m.Cols) // from 1
	for j, col := range cols {
		places[col] = j + 1
	}
	var entries []Entry
	for i, row := range rows {
		for p, col := range m.Row(row) {
			if places[col] > 0 {
				entries = append(entries, Entry{i, places[col] - 1, m.RowValues(row)[p]})
			}
		}
	}
	return NewCSR(len(rows), len(cols), entries)
}
