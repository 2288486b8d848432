C     Fixed form, with the line ends of Windows.
      INTEGER FUNCTION TWICE(I)
C$OMP DECLARE TARGET
      INTEGER I
      TWICE = 2
     &  * I
      END
