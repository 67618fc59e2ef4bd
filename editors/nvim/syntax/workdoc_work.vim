" The quickfix list of a plan's work.
syntax match workdocHeading /^\S.*/
syntax match workdocAdded /+\d\+\ze −\d\+$/
syntax match workdocRemoved /−\d\+$/

highlight default link workdocHeading Title
highlight default link workdocAdded Added
highlight default link workdocRemoved Removed
