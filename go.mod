module github.com/ompfront/ompfront

go 1.26.0
